import { LIMITS } from "../model/limits.js";
import { detach, literalPattern } from "../model/text.js";
import type { Cursor } from "./cursor.js";
import { PluginReader } from "./plugin.js";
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

  constructor(
    private readonly sink: Sink,
    private readonly cursor: Cursor,
  ) {
    this.direct = new PluginReader("", "", sink, cursor.now);
    this.current = this.direct;
  }

  all(): PluginReader[] {
    return [this.direct, ...Array.from(this.plugins.values(), ({ reader }) => reader)];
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
    if (!this.plugins.has(name) && this.plugins.size < LIMITS.sources) {
      this.plugins.set(name, {
        name: new RegExp(`${literalPattern(name)}(?![^:])`, "y"),
        reader: new PluginReader(binary, provider, this.sink, this.cursor.now),
      });
    }
    const plugin = this.plugins.get(name);
    this.currentName = plugin?.name ?? NO_NAME;
    this.current = plugin?.reader ?? this.direct;
    return name.length;
  }
}
