import type { Header } from "../model/exchange.js";
import { detach } from "../model/text.js";
import type { HeaderSettings } from "./headers.js";
import { looksGenerated } from "./shapes.js";

interface Usage {
  requests: number;
  /** The first few values of the header that look random. */
  values: Set<string>;
  isRepeated: boolean;
  isOnRead: boolean;
}

const HEADER_USAGE_LIMITS = { names: 500, values: 16 };
/** Two random values may just be the ids of two objects, so a nonce needs at least three. */
const MIN_NONCE_VALUES = 3;

/** Tracks how one run uses each header, to recognise nonces and garbled names that no fixed list could cover. */
export class HeaderUsage {
  private readonly usages = new Map<string, Usage>();

  sent(headers: readonly Header[], settings: HeaderSettings, isRead: boolean): void {
    for (const [written] of headers) {
      const name = written.toLowerCase();
      if (!this.usages.has(name) && this.usages.size < HEADER_USAGE_LIMITS.names)
        this.usages.set(detach(name), { requests: 0, values: new Set(), isRepeated: false, isOnRead: false });
      const [usage, value] = [this.usages.get(name), settings[name]];
      if (!usage) continue;
      usage.requests++;
      if (value === undefined || usage.isRepeated || !looksGenerated(value)) continue;
      usage.isRepeated = usage.values.has(value);
      usage.isOnRead ||= isRead;
      if (usage.values.size < HEADER_USAGE_LIMITS.values) usage.values.add(value);
    }
  }

  /**
   * Whether the header has a new random value on each request. It must also occur on a read, because a header that only
   * writes send may identify a different object each time.
   */
  isNonce(name: string): boolean {
    const usage = this.usages.get(name);
    return usage?.isOnRead === true && !usage.isRepeated && usage.values.size >= MIN_NONCE_VALUES;
  }

  /**
   * Whether the name occurs once and is the end of a more common name, as `pt-Encoding` is of `Accept-Encoding`.
   * Parallel log writers can cut off the start of a line.
   */
  isGarbled(name: string): boolean {
    if (this.usages.get(name)?.requests !== 1) return false;
    return [...this.usages].some(([other, { requests }]) => requests > 1 && other.endsWith(name));
  }
}
