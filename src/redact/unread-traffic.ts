import type { Found } from "../ingest/secrets/credential.js";
import { findNamedSecrets } from "../ingest/secrets/named.js";
import { idsIn, VALUE_ATTRIBUTE, withheldOf } from "../ingest/secrets/withheld.js";
import type { LogEvent } from "../model/event.js";
import { urlDecoded } from "../model/text.js";
import { stemOf, wordsOf } from "../model/words.js";

/** A value in quotes or in an XML element, or an unquoted value in a path, a form or a Go dump. */
const VALUE_PATTERNS = [/(?<=[">])[^"\\<>\n]+(?=["\\<])/g, /(?<=[/=:])[\w.@%+-]+/g];
/** What precedes a resource's name in console output rather than traffic: in a plan, an address or a progress line. */
const ON_CONSOLE = /(?: = "|-> "|\["|\[id=[^\]\s]*)$/;
const LOG_ENTRY = /\[(?:TRACE|DEBUG|INFO)\]|"@level":"(?:trace|debug)"/;
/** A tag or another pair, up to its `value`. */
const PAIR = /\bkey\\*"?: ?\\*"([^"\\]*)\\*"[^{}]{0,200}?value/gi;
/** This many characters before and after a resource's name are treated as part of the same message. */
const MENTION_DISTANCE = 4_000;
const MAX_ADDRESSES_IN_WARNING = 3;

/** A resource that has values that the console plan withholds as sensitive. */
interface WithheldResource {
  address: string;
  names: string[];
  ids: string[];
  isApplied: boolean;
  /** Whether a log entry names the resource. */
  isMentioned: boolean;
}

function* valuesIn(text: string): Generator<[value: string, at: number]> {
  for (const pattern of VALUE_PATTERNS)
    for (const match of text.matchAll(pattern)) yield [urlDecoded(match[0]), match.index];
}

function linesAround(text: string, at: number): [start: number, end: number] {
  const end = text.indexOf("\n", at + MENTION_DISTANCE);
  return [text.lastIndexOf("\n", Math.max(0, at - MENTION_DISTANCE)) + 1, end < 0 ? text.length : end];
}

/**
 * A value that the plan withholds is normally found in its resource's request. If no such request could be parsed, this
 * class searches the raw text around the resource's name instead.
 */
export class UnreadTraffic {
  private readonly unsent = new Map<string, WithheldResource>();
  private readonly byId = new Map<string, Set<WithheldResource>>();
  private sawRequest = false;
  private sawUnread = false;

  constructor(private readonly found: Found) {}

  /** Whether `search` is needed. Valid once all events have been received. */
  get isSuspected(): boolean {
    return this.unsent.size > 0;
  }

  event(event: LogEvent): void {
    if (event.type === "planned" && event.change.source === "console") {
      const { address, planned } = event.change;
      const withheld = withheldOf(planned);
      if (withheld) this.add({ address, ...withheld, isApplied: false, isMentioned: false });
    } else if (event.type === "apply-start") {
      const resource = this.unsent.get(event.address);
      if (resource) resource.isApplied = true;
    } else if (event.type === "request") {
      const { request } = event;
      this.sawRequest = true;
      if (this.unsent.size && request.body.state === "whole" && !request.unsure) this.sent(new Set(idsIn(request)));
    } else if (event.type === "note") this.sawUnread ||= event.note.code === "unread-traffic";
  }

  search(text: string): void {
    const searchedTo = new Map<WithheldResource, number>();
    const mentions = [...valuesIn(text)].filter(([value]) => this.byId.has(value));
    for (const [value, at] of mentions.sort(([, one], [, other]) => one - other)) {
      if (ON_CONSOLE.test(text.slice(Math.max(0, at - 300), at))) continue;
      for (const resource of this.byId.get(value) ?? []) {
        const [start, end] = linesAround(text, at);
        const searched = searchedTo.get(resource) ?? 0;
        const near = text.slice(Math.max(start, searched), end);
        resource.isMentioned ||= LOG_ENTRY.test(near);
        if (near) this.searchFor(resource, near);
        searchedTo.set(resource, end);
      }
    }
  }

  /** The warning to show after the search, if a sensitive value may still be in clear text. */
  warning(): string | undefined {
    const doubtful = [...this.unsent.values()].filter(
      ({ isApplied, isMentioned }) => this.sawUnread || (isMentioned && (isApplied || !this.sawRequest)),
    );
    if (!doubtful.length) return undefined;
    const addresses = doubtful.slice(0, MAX_ADDRESSES_IN_WARNING).map(({ address }) => address);
    const more = doubtful.length > addresses.length ? ` and ${doubtful.length - addresses.length} more` : "";
    return `the plan marks values of ${addresses.join(", ")}${more} as sensitive, and the log holds HTTP traffic that could not be parsed. Those values are hidden only where they appear under their attribute names. Review the output before you share it, or pass --plan to hide them under any name.`;
  }

  private add(resource: WithheldResource): void {
    this.remove(this.unsent.get(resource.address));
    this.unsent.set(resource.address, resource);
    for (const id of resource.ids) this.byId.set(id, (this.byId.get(id) ?? new Set<WithheldResource>()).add(resource));
  }

  private remove(resource: WithheldResource | undefined): void {
    if (!resource) return;
    this.unsent.delete(resource.address);
    for (const id of resource.ids) this.byId.get(id)?.delete(resource);
  }

  /** Stops tracking each resource that a parsed request identifies, either by a unique id or by all of its ids. */
  private sent(values: ReadonlySet<string>): void {
    for (const value of values) {
      const owners = this.byId.get(value) ?? new Set();
      const isOwn = owners.size === 1;
      for (const resource of owners) if (isOwn || resource.ids.every((id) => values.has(id))) this.remove(resource);
    }
  }

  private searchFor({ names, ids }: WithheldResource, text: string): void {
    const stems = new Set(names.map(stemOf));
    const words = names.flatMap((name) => wordsOf(name)[0]?.slice(0, 4) ?? []);
    if (!words.length) return;
    const isOwnPair = (key: string): boolean => ids.includes(key) || stems.has(stemOf(key));
    findNamedSecrets(
      stems.has(VALUE_ATTRIBUTE) ? text.replace(PAIR, (pair, key: string) => (isOwnPair(key) ? pair : "")) : text,
      {
        keywords: new RegExp(words.join("|"), "gi"),
        isSecretName: (name) => stems.has(stemOf(name)),
        // Another resource's plan may print a value with the same name, in which case that value is not secret.
        found: (secret, lead = "") => !/ (?:=|->) "$/.test(lead) && this.found(secret, lead),
      },
    );
  }
}
