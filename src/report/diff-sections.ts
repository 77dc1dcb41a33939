// The grouping and wording of a comparison, shared by the text and Markdown formats.
import {
  type CallSite,
  type Comparison,
  type Difference,
  type FieldDifference,
  isUncertain,
  type LogSummary,
  matters,
  type Noise,
  type ReadDifference,
  type VersionDifference,
} from "../diff/difference.js";
import { sharedEnds } from "../diff/shared-ends.js";
import { partsOf } from "../model/address.js";
import { counted, withCommas } from "../model/text.js";
import { type Json, stringify } from "../model/value.js";

/** Version differences are shown in the heading, not in the list. */
export type Listed = Exclude<Difference, VersionDifference>;

/** One difference, shown once for all the calls that have it. */
export interface Entry {
  first: Listed;
  count: number;
}

/** The differences of one resource, or those that several resources have in common. */
export interface Section {
  /** Empty for requests with no resource. */
  addresses: string[];
  entries: Entry[];
}

/** The definite differences, which come first and have no title, or the possible ones. */
export interface Part {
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
    "These involve ids, and the logs do not show whether the ids were generated or chosen. Check whether your configuration or a lookup changed them.",
};

export const READ_BACK = "read back differently";

export const REASONS: Record<Noise, string> = {
  token: "a token",
  supplied: "the API supplied it",
  generated: "a generated id",
  time: "a clock's time",
  retried: "new on each try",
  order: "another order",
  spelling: "the same JSON",
  carried: "written back as read",
};

function groupedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

function ownerOf({ address, unit }: Listed): string {
  return address && unit ? `${unit}: ${address}` : (address ?? "");
}

/** Returns a function that replaces each path segment that only one resource uses, presumably its name, with `*`. */
function templates(differences: readonly Listed[]): (path: string) => string {
  const users = new Map<string, string | null>();
  for (const difference of differences) {
    if (!("path" in difference)) continue;
    const user = ownerOf(difference) || difference.path;
    for (const segment of difference.path.split("/"))
      users.set(segment, !users.has(segment) || users.get(segment) === user ? user : null);
  }
  return (path) => path.replace(/[^/]+/g, (segment) => (users.get(segment) ? "*" : segment));
}

function isReworded(difference: Listed): difference is ReadDifference & { call: "changed" } {
  return difference.kind === "read" && difference.call === "changed";
}

/** The values that must be equal for two differences to be shown as one. */
function gistOf(difference: Listed, templateOf: (path: string) => string): unknown[] {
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
      if (isReworded(difference)) return [difference.field, difference.before, difference.after];
      const { address, unit, path, before_line, after_line, ...rest } = difference;
      return [type, templateOf(path), rest];
    }
  }
}

/** Splits a group so that two differences of the same resource are never merged, however similar they are. */
function splitByResource(alike: Listed[]): Listed[][] {
  if (alike.every(isReworded)) return [alike];
  if (!alike[0]?.address) return alike.length < MANY_CALLS ? alike.map((difference) => [difference]) : [alike];
  const seen = new Map<string, number>();
  return groupedBy(alike, (difference) => {
    const turn = (seen.get(ownerOf(difference)) ?? 0) + 1;
    seen.set(ownerOf(difference), turn);
    return String(turn);
  });
}

function sectionsOf(listed: readonly Listed[]): Section[] {
  const templateOf = templates(listed);
  const ranks = new Map(listed.map((difference, index) => [difference, index]));
  const entries = groupedBy(listed, (difference) => difference.kind + stringify(gistOf(difference, templateOf)))
    .flatMap(splitByResource)
    .flatMap(([first, ...others]) =>
      first
        ? {
            first,
            count: others.length + 1,
            addresses: [...new Set([first, ...others].map(ownerOf))].filter(Boolean).sort(),
          }
        : [],
    )
    .sort((one, other) => (ranks.get(one.first) ?? 0) - (ranks.get(other.first) ?? 0));
  return groupedBy(entries, ({ addresses }) => addresses.join("\n")).map((own) => ({
    addresses: own[0]?.addresses ?? [],
    entries: groupedBy(own, ({ first }) => siteKeyOf(first)).flat(),
  }));
}

export function arranged({ differences }: Comparison): Part[] {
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
    element: valueText(Array.isArray(after) ? after[to] : undefined),
  }));
  return { shown, more: moved.length - shown.length };
}

/** A key shared by the differences in the same pair of calls. */
export function siteKeyOf(difference: Listed): string {
  return "path" in difference ? `${difference.before_line} ${difference.after_line}` : difference.kind;
}

/** The first few addresses, and how many are left out. */
export function namesOf({ addresses }: Section): { shown: string[]; more: number } {
  const shown = addresses.slice(0, addresses.length > SHOWN_ADDRESSES + 1 ? SHOWN_ADDRESSES : undefined);
  return { shown, more: addresses.length - shown.length };
}

export function linesOf({ before_line: before, after_line: after }: CallSite): string {
  return before && after ? `lines ${before} → ${after}` : `line ${before ?? after}`;
}

export function valueText(value: Json | undefined): string {
  return value === undefined ? "not sent" : stringify(value);
}

/** Trims two long texts to the part where they start to differ. */
export function focused(before: string, after: string, room: number): [string, string] {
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

function versionsOf({ providers, tool }: LogSummary): Map<string, string | undefined> {
  const programs = [...providers, ...(tool ? [tool] : [])];
  return new Map(programs.map(({ name, version }) => [name.replace(/.*\//, ""), version]));
}

/** The tool and providers of the two runs, with those whose version changed first: `google 4.39.0 → 4.48.0`. */
export function programsOf(comparison: Comparison): string[] {
  const [before, after] = [versionsOf(comparison.before), versionsOf(comparison.after)];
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
  if (verdict === "same") return "Nothing that matters differs";
  if (verdict === "inconclusive") return "No difference found, but not everything could be compared";
  const certain = differences.filter((difference) => matters(difference) && !isUncertain(difference));
  const counts = groupedBy(certain, ({ kind }) => kind).map((own) =>
    counted(own.length, ...(NOUNS[own[0]?.kind ?? "field"] ?? ["other"])),
  );
  const uncertain = differences.filter(isUncertain).length;
  const possible = counted(uncertain, "possible difference");
  if (!certain.length) return `${possible}, and no certain one`;
  return `Differences: ${counts.join(", ")}${uncertain ? `, and ${possible}` : ""}`;
}

export function talliesOf({ before, after, compared_writes: writes, noise, differences }: Comparison): string[] {
  const isListed = differences.some(({ kind }) => kind === "noise");
  return [
    `${counted(before.requests, "request")} before, ${withCommas(after.requests)} after, ${counted(writes, "write")} in both`,
    ...(noise ? [`${counted(noise, "value")} set aside as noise${isListed ? "" : " (--all shows why)"}`] : []),
  ];
}
