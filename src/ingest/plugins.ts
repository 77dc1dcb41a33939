import { LIMITS } from "../model/limits.js";
import { detach } from "../model/text.js";
import type { Sink } from "./context.js";
import type { Cursor } from "./cursor.js";
import { PluginReader } from "./plugin.js";

const LOGGER_NAME = /^(?:provider|plugin)\.(terraform-provider-([a-zA-Z0-9-]*)[^: ]*)/;

/** The reader of each provider in a log, by the name that Terraform logs it under. */
export class Plugins {
  /** For a provider that logs in-process, and for dumps pasted with no prefix. */
  readonly direct: PluginReader;
  /** The one that logged last. */
  current: PluginReader;
  private currentName = "\n";
  private readonly readers = new Map<string, PluginReader>();

  constructor(
    private readonly sink: Sink,
    private readonly cursor: Cursor,
  ) {
    this.direct = new PluginReader("", "", sink, cursor.now);
    this.current = this.direct;
  }

  all(): PluginReader[] {
    return [this.direct, ...this.readers.values()];
  }

  /** Makes the plugin whose name stands at `start` the current one, and returns where the name ends; else -1. */
  select(text: string, start: number): number {
    const end = start + this.currentName.length;
    const next = text.charCodeAt(end);
    if ((next === 58 || Number.isNaN(next)) && text.slice(start, end) === this.currentName) return end;
    if (!LOGGER_NAME.test(text.slice(start, start + 40))) return -1;
    const [name = "", binary = "", provider = ""] = LOGGER_NAME.exec(detach(text.slice(start, start + 300))) ?? [];
    if (!this.readers.has(name) && this.readers.size < LIMITS.sources) {
      this.readers.set(name, new PluginReader(binary, provider, this.sink, this.cursor.now));
    }
    this.currentName = name;
    this.current = this.readers.get(name) ?? this.direct;
    return start + name.length;
  }
}
