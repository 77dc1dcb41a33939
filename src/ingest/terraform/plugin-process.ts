import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { afterInnerHeader } from "../hclog/header.js";
import type { Sink } from "../sink.js";
import { PanicReader } from "./panic.js";

const PLUGIN_PATH =
  /(?:([\w-]{1,80})\/[\w-]{1,80}\/(\d[\w.+-]{0,40})\/\w{1,40}\/)?terraform-provider-([a-zA-Z0-9-]+)(?:_v(\d+(?:\.\d+)*))?/;
/** Up to Terraform 0.10, plugin output is relayed under core's own logger. A built-in plugin is named `terraform`. */
const RELAYED = /^(terraform[\w.-]{0,100})(?: \([^()]{1,80}\))?:(?: |$)/;
const EXIT_ERROR = / error="([^"]{1,200})"/;
/** A program that cannot start prints the reason at once. Lines beyond this count are its ordinary log. */
const OPENING_LINES = 20;

/** Tracks provider processes through core's entries about their start, handshake and exit. */
export class PluginProcesses {
  /** The exit error of the last plugin that ended abnormally, such as `signal: killed`. */
  lastBadExit: string | undefined;
  /**
   * The number of pending handshakes. The entry that ends a handshake names no provider, so all are cleared together.
   */
  private handshakes = 0;
  private readonly starting = new Set<string>();
  private output: string[] = [];
  private readonly panics: PanicReader;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {
    this.panics = new PanicReader(sink, now);
  }

  get awaitsHandshake(): boolean {
    return this.handshakes > 0;
  }

  /** Records a line that a provider printed while a handshake was pending. */
  addOutput(text: string): void {
    if (this.output.length < OPENING_LINES && !afterInnerHeader(text) && !text.includes("timestamp="))
      this.output.push(detach(text));
  }

  /** Reads an entry of the `provider` or `plugin` logger. `message` is the text after the logger name. */
  entry(message: string): boolean {
    const [prefix, binary] = RELAYED.exec(message) ?? [];
    if (prefix)
      return this.panics.add(message.slice(prefix.length)) || this.panics.begin(message.slice(prefix.length), binary);
    if (message.includes("process exited")) this.panics.end();
    if (message.startsWith("using plugin")) {
      if (--this.handshakes <= 0) this.reset();
      return true;
    }
    const isStart = message.startsWith("plugin started:");
    const isHandshake = message.startsWith("waiting for RPC address");
    if (!isStart && !isHandshake && !message.startsWith("plugin process exited")) return false;
    const own = detach(message.slice(0, 2000));
    const [, namespace, folderVersion, provider, fileVersion] = PLUGIN_PATH.exec(own.replace(/\\+/g, "/")) ?? [];
    if (isHandshake) this.handshakes++;
    if (!provider) return true;
    if (isStart) {
      const source = namespace ? `${namespace}/${provider}` : provider;
      this.sink.emit({ type: "plugin-start", provider, source, version: fileVersion ?? folderVersion, at: this.now() });
    } else if (isHandshake) this.starting.add(provider);
    else this.exited(provider, EXIT_ERROR.exec(own)?.[1]);
    return true;
  }

  reset(): void {
    this.handshakes = 0;
    this.starting.clear();
    this.output = [];
  }

  private exited(provider: string, error: string | undefined): void {
    const at = this.now();
    this.lastBadExit = error ?? this.lastBadExit;
    if (this.starting.has(provider)) {
      const summary = `terraform-provider-${provider} exited before its handshake with Terraform (${error})`;
      const detail = this.output.length ? `The provider printed: ${this.output.join("\n")}` : "";
      if (error) this.sink.emit({ type: "error", diagnostic: { summary, detail, source: "provider", at } });
      this.reset();
    }
    this.sink.emit({ type: "plugin-exit", provider, at });
  }
}
