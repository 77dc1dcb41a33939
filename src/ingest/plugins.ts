import { LIMITS } from "../model/limits.js";
import { detach, lastSegment, literalPattern } from "../model/text.js";
import type { Cursor } from "./cursor.js";
import type { Dialect } from "./http/dialect.js";
import { TrafficReader } from "./http/traffic-reader.js";
import { type KindFinder, PluginReader, providerKinds } from "./plugin.js";
import type { Sink } from "./sink.js";

const NO_NAME = /(?!)/y;
const LOGGER_START = /(?:provider|plugin)\.terraform-provider-/y;
const PLUGIN_LOGGER_NAME = /^(?:provider|plugin)\.(terraform-provider-([a-zA-Z0-9-]*)[^: ]*)/;

interface Plugin {
  /** A sticky pattern that matches the plugin's logger name. */
  name: RegExp;
  reader: PluginReader;
}

/** Holds one reader per provider, keyed by the logger name that Terraform gives the provider. */
export class Plugins {
  /** The reader for a provider that logs in-process, and for dumps pasted without a prefix. */
  readonly direct: PluginReader;
  /** The reader of the provider that logged last. */
  current: PluginReader;
  private currentName = NO_NAME;
  private readonly plugins = new Map<string, Plugin>();
  /** The first reader of each provider. A provider has several if the log spells its name in several ways. */
  private readonly byProvider = new Map<string, PluginReader>();
  private readonly kindOf: KindFinder;
  private readonly readers: PluginReader[];
  private isSettling = false;

  constructor(
    private readonly sink: Sink,
    private readonly cursor: Cursor,
    dialects: readonly Dialect[],
  ) {
    this.kindOf = providerKinds(dialects);
    this.direct = new PluginReader(undefined, new TrafficReader("", sink), this.kindOf, sink, cursor);
    this.current = this.direct;
    this.readers = [this.direct];
  }

  all(): readonly PluginReader[] {
    return this.readers;
  }

  /** Called when an event advances the log's clock. Each provider emits what it does not need to buffer any longer. */
  settle(except?: TrafficReader): void {
    if (this.isSettling) return;
    this.isSettling = true;
    for (const reader of this.readers)
      if (reader.traffic !== except && reader.isWaiting) reader.settle(this.cursor.now().time);
    this.isSettling = false;
  }

  /** The reader for a provider of which only the short name, such as `aws`, is known. */
  named(provider: string): PluginReader {
    return this.byProvider.get(provider) ?? this.add(`terraform-provider-${provider}`, provider);
  }

  /** Selects the current provider by its address or, without an address, by a logger that is named after it. */
  selectNamed(address: string, logger: string): void {
    const byLogger = address ? undefined : this.byProvider.get(logger.slice(logger.indexOf(".") + 1).toLowerCase());
    this.current = byLogger ?? this.named(lastSegment(address));
    this.currentName = NO_NAME;
  }

  /** Selects the plugin whose logger name starts at `start`. Returns the end of the name, or -1 if there is none. */
  select(text: string, start: number): number {
    const { currentName } = this;
    currentName.lastIndex = start;
    if (currentName.test(text)) return currentName.lastIndex;
    LOGGER_START.lastIndex = start;
    return LOGGER_START.test(text) ? start + this.switchTo(detach(text.slice(start, start + 300))) : -1;
  }

  private switchTo(text: string): number {
    const [name = "", binary = "", provider = ""] = PLUGIN_LOGGER_NAME.exec(text) ?? [];
    if (!this.plugins.has(name) && this.readers.length <= LIMITS.sources) {
      this.plugins.set(name, {
        name: new RegExp(`${literalPattern(name)}(?![^:])`, "y"),
        reader: this.add(binary, provider),
      });
    }
    const plugin = this.plugins.get(name);
    this.currentName = plugin?.name ?? NO_NAME;
    this.current = plugin?.reader ?? this.direct;
    return name.length;
  }

  private add(binary: string, provider: string): PluginReader {
    if (this.readers.length > LIMITS.sources) return this.direct;
    const emit: Sink["emit"] = (event) => {
      this.settle(traffic);
      this.sink.emit(event);
    };
    const first = this.byProvider.get(provider);
    const traffic: TrafficReader = first?.traffic ?? new TrafficReader(provider, { ...this.sink, emit });
    const reader = new PluginReader(binary, traffic, this.kindOf, this.sink, this.cursor);
    if (!first) this.byProvider.set(provider, reader);
    this.readers.push(reader);
    return reader;
  }
}
