// The grouping and wording of a comparison, shared by the text and Markdown formats.
import {
  affectsVerdict,
  type CallSite,
  type Comparison,
  type Difference,
  type FieldDifference,
  isUncertain,
  type LogSummary,
  type Noise,
  type ReadDifference,
  type VersionDifference,
} from "../diff/difference.js";
import { sharedEnds } from "../diff/shared-ends.js";
import { partsOf } from "../model/address.js";
import { counted, withCommas } from "../model/text.js";
import { type Json, stringify } from "../model/value.js";

/** Version differences are shown in the heading, not in the list. */
export type ListedDifference = Exclude<Difference, VersionDifference>;

/** One difference, shown once for all the calls that have it. */
export interface DiffEntry {
  first: ListedDifference;
  count: number;
}

/** The differences of one resource, or those that several resources have in common. */
export interface Section {
  /** Empty for requests with no resource. */
  addresses: string[];
  entries: DiffEntry[];
}

/** The definite differences, which come first and have no title, or the possible ones. */
export interface DiffPart {
  title?: string;
  explanation?: string;
  sections: Section[];
}

/** With fewer calls than this, calls with no resource are listed separately, because only their paths identify them. */
const MANY_CALLS = 6;
const SHOWN_ADDRESSES = 3;
const SHOWN_MOVES = 3;

const UNCERTAIN = {
  title: "Possible differences",
  explanation:
    "These differences involve ids, and the logs do not show whether the ids were generated or configured. Check whether your configuration or a data source changed them.",
};

export const READ_BACK = "response differs too";

export const NOISE_LABELS: Record<Noise, string> = {
  token: "a per-request token",
  supplied: "assigned by the API",
  generated: "a generated id",
  time: "a timestamp",
  retried: "changes on each retry",
  order: "only the order differs",
  spelling: "equivalent JSON",
  carried: "copied from an earlier read",
};

function groupsInOrder<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

function resourceLabelOf({ address, unit }: ListedDifference): string {
  return address && unit ? `${unit}: ${address}` : (address ?? "");
}

/** Returns a function that replaces each path segment that only one resource uses, presumably its name, with `*`. */
function templates(differences: readonly ListedDifference[]): (path: string) => string {
  const users = new Map<string, string | null>();
  for (const difference of differences) {
    if (!("path" in difference)) continue;
    const user = resourceLabelOf(difference) || difference.path;
    for (const segment of difference.path.split("/"))
      users.set(segment, !users.has(segment) || users.get(segment) === user ? user : null);
  }
  return (path) => path.replace(/[^/]+/g, (segment) => (users.get(segment) ? "*" : segment));
}

function isChangedRead(difference: ListedDifference): difference is ReadDifference & { call: "changed" } {
  return difference.kind === "read" && difference.call === "changed";
}

/** The values that must be equal for two differences to be shown as one. */
function groupingKeyOf(difference: ListedDifference, templateOf: (path: string) => string): unknown[] {
  const type = difference.address && partsOf(difference.address).type;
  switch (difference.kind) {
    case "field":
      return [
        !type,
        difference.field.replace(/\[\d+\]/g, "[]"),
        [difference.before],
        [difference.after],
        difference.before === undefined,
        difference.after === undefined,
        difference.read_back,
      ];
    case "noise":
      return [type, difference.field, difference.reason];
    case "url":
      return [!type, difference.before, difference.after];
    case "finding":
      return [
        type,
        difference.finding,
        difference.rule,
        difference.attribute,
        difference.cause,
        type ? "" : difference.message,
      ];
    case "time":
      return [type, difference.after > difference.before];
    default: {
      if (isChangedRead(difference)) return [difference.field, difference.before, difference.after];
      const { address, unit, path, before_line, after_line, ...rest } = difference;
      return [type, templateOf(path), rest];
    }
  }
}

/** Splits a group so that two differences of the same resource are never merged, however similar they are. */
function splitByResource(alike: ListedDifference[]): ListedDifference[][] {
  if (alike.every(isChangedRead)) return [alike];
  if (!alike[0]?.address) return alike.length < MANY_CALLS ? alike.map((difference) => [difference]) : [alike];
  const seen = new Map<string, number>();
  return groupsInOrder(alike, (difference) => {
    const turn = (seen.get(resourceLabelOf(difference)) ?? 0) + 1;
    seen.set(resourceLabelOf(difference), turn);
    return String(turn);
  });
}

function sectionsOf(listed: readonly ListedDifference[]): Section[] {
  const templateOf = templates(listed);
  const ranks = new Map(listed.map((difference, index) => [difference, index]));
  const entries = groupsInOrder(
    listed,
    (difference) => difference.kind + stringify(groupingKeyOf(difference, templateOf)),
  )
    .flatMap(splitByResource)
    .flatMap(([first, ...others]) =>
      first
        ? {
            first,
            count: others.length + 1,
            addresses: [...new Set([first, ...others].map(resourceLabelOf))].filter(Boolean).sort(),
          }
        : [],
    )
    .sort((one, other) => (ranks.get(one.first) ?? 0) - (ranks.get(other.first) ?? 0));
  return groupsInOrder(entries, ({ addresses }) => addresses.join("\n")).map((own) => ({
    addresses: own[0]?.addresses ?? [],
    entries: groupsInOrder(own, ({ first }) => siteKeyOf(first)).flat(),
  }));
}

export function diffPartsOf({ differences }: Comparison): DiffPart[] {
  const listed = differences.filter((difference) => difference.kind !== "version");
  return [
    { sections: sectionsOf(listed.filter((difference) => !isUncertain(difference))) },
    { ...UNCERTAIN, sections: sectionsOf(listed.filter(isUncertain)) },
  ].filter(({ sections }) => sections.length);
}

/** The first few elements that moved in a list, each with its two indexes, and how many are left out. */
export function movesOf({ moved = [], after }: FieldDifference): {
  shown: { from: string; to: string; element: string }[];
  more: number;
} {
  const shown = moved.slice(0, SHOWN_MOVES).map(({ from, to }) => ({
    from: `[${from}]`,
    to: `[${to}]`,
    element: sentValueText(Array.isArray(after) ? after[to] : undefined),
  }));
  return { shown, more: moved.length - shown.length };
}

/** A key shared by the differences in the same pair of calls. */
export function siteKeyOf(difference: ListedDifference): string {
  return "path" in difference ? `${difference.before_line} ${difference.after_line}` : difference.kind;
}

/** The first few addresses, and how many are left out. */
export function shownAddressesOf({ addresses }: Section): { shown: string[]; more: number } {
  const shown = addresses.slice(0, addresses.length > SHOWN_ADDRESSES + 1 ? SHOWN_ADDRESSES : undefined);
  return { shown, more: addresses.length - shown.length };
}

export function lineNumbersText({ before_line: before, after_line: after }: CallSite): string {
  return before && after ? `lines ${before} → ${after}` : `line ${before ?? after}`;
}

export function sentValueText(value: Json | undefined): string {
  return value === undefined ? "not sent" : stringify(value);
}

/** Trims two long texts to the part where they start to differ. */
export function trimToDifference(before: string, after: string, room: number): [string, string] {
  if (Math.max(before.length, after.length) <= room) return [before, after];
  const { head } = sharedEnds(before, after);
  const context = Math.floor(room / 4);
  const start = Math.max(0, head - Math.max(context, room - 2 - (Math.max(before.length, after.length) - head)));
  const cut = (text: string): string => {
    const end = Math.min(text.length, start + room - 2);
    return `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  };
  return [cut(before), cut(after)];
}

function programVersionsOf({ providers, tool }: LogSummary): Map<string, string | undefined> {
  const programs = [...providers, ...(tool ? [tool] : [])];
  return new Map(programs.map(({ name, version }) => [name.replace(/.*\//, ""), version]));
}

/** The tool and providers of the two runs, with those whose version changed first: `google 4.39.0 → 4.48.0`. */
export function programsOf(comparison: Comparison): string[] {
  const [before, after] = [programVersionsOf(comparison.before), programVersionsOf(comparison.after)];
  const programs = [...new Set([...before.keys(), ...after.keys()])].map((name) => {
    const [was, now] = [before.get(name), after.get(name)];
    if (!before.has(name) || !after.has(name))
      return [name, was ?? now, before.has(name) ? "(before)" : "(after)"].filter(Boolean).join(" ");
    return was === now ? `${name} ${now ?? ""}`.trim() : `${name} ${was ?? "?"} → ${now ?? "?"}`;
  });
  return programs.sort((one, other) => Number(other.includes("→")) - Number(one.includes("→")));
}

const NOUNS: Partial<Record<Difference["kind"], [string, string?]>> = {
  field: ["field"],
  call: ["write"],
  url: ["URL"],
  status: ["status", "statuses"],
  read: ["read"],
  finding: ["finding"],
};

export function verdictOf({ verdict, differences }: Comparison): string {
  if (verdict === "same") return "No significant differences";
  if (verdict === "inconclusive") return "No differences found, but not everything could be compared";
  const certain = differences.filter((difference) => affectsVerdict(difference) && !isUncertain(difference));
  const counts = groupsInOrder(certain, ({ kind }) => kind).map((own) =>
    counted(own.length, ...(NOUNS[own[0]?.kind ?? "field"] ?? ["other"])),
  );
  const uncertain = differences.filter(isUncertain).length;
  const possible = counted(uncertain, "possible difference");
  if (!certain.length) return `${possible}, but no definite differences`;
  return `Differences: ${counts.join(", ")}${uncertain ? `, and ${possible}` : ""}`;
}

export function talliesOf({ before, after, compared_writes: writes, noise, differences }: Comparison): string[] {
  const isListed = differences.some(({ kind }) => kind === "noise");
  return [
    `${counted(before.requests, "request")} before, ${withCommas(after.requests)} after, ${counted(writes, "write")} in both`,
    ...(noise ? [`${counted(noise, "value")} ignored as noise${isListed ? "" : " (use --all to see why)"}`] : []),
  ];
}
