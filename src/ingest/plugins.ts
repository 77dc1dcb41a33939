import { LIMITS } from "../model/limits.js";
import { detach, lastSegment, literalPattern } from "../model/text.js";
import type { Cursor } from "./cursor.js";
import type { Dialect } from "./http/dialect.js";
import { TrafficReader } from "./http/traffic-reader.js";
import { type KindFinder, PluginReader, providerKinds } from "./plugin.js";
import type { Sink } from "./sink.js";

const NO_NAME = /(?!)/y;
const LOGGER_START = /(?:provider|plugin)\.terraform-provider-/y;
const LOGGER_NAME = /^(?:provider|plugin)\.(terraform-provider-([a-zA-Z0-9-]*)[^: ]*)/;

interface Plugin {
  /** Matches its logger's name in place. */
  name: RegExp;
  reader: PluginReader;
}

/** The reader of each provider in a log, by the name that Terraform logs it under. */
export class Plugins {
  /** For a provider that logs in-process, and for dumps pasted with no prefix. */
  readonly direct: PluginReader;
  /** The one that logged last. */
  current: PluginReader;
  private currentName = NO_NAME;
  private readonly plugins = new Map<string, Plugin>();
  /** The first reader of each provider. A provider has several where the log spells its name in several ways. */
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

  /** Something has happened that moves the log's clock on, so each provider hands on what it need hold no longer. */
  settle(except?: TrafficReader): void {
    if (this.isSettling) return;
    this.isSettling = true;
    for (const reader of this.readers)
      if (reader.traffic !== except && reader.isWaiting) reader.settle(this.cursor.now().time);
    this.isSettling = false;
  }

  /** The reader of a provider that is known by its short name only. */
  named(provider: string): PluginReader {
    return this.byProvider.get(provider) ?? this.add(`terraform-provider-${provider}`, provider);
  }

  /** Makes a provider the current one by its address, or else by a logger that bears its name. */
  selectNamed(address: string, logger: string): void {
    const byLogger = address ? undefined : this.byProvider.get(logger.slice(logger.indexOf(".") + 1).toLowerCase());
    this.current = byLogger ?? this.named(lastSegment(address));
    this.currentName = NO_NAME;
  }

  /** Makes the plugin whose name stands at `start` the current one, and returns where the name ends; else -1. */
  select(text: string, start: number): number {
    const { currentName } = this;
    currentName.lastIndex = start;
    if (currentName.test(text)) return currentName.lastIndex;
    LOGGER_START.lastIndex = start;
    return LOGGER_START.test(text) ? start + this.change(detach(text.slice(start, start + 300))) : -1;
  }

  private change(text: string): number {
    const [name = "", binary = "", provider = ""] = LOGGER_NAME.exec(text) ?? [];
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
