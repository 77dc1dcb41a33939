import { urlDecoded } from "../../model/text.js";
import type { ExchangeRecord, Redacted } from "../../redact/redactor.js";
import { bodyLines } from "../body-text.js";
import { clipEnd, type Paint, type Style } from "../layout.js";
import { printable } from "../printable.js";
import { excerpt, highlighted } from "./highlight.js";
import { Query, type Term } from "./query.js";

const SIDES = ["request", "response"] as const;

/** A part of an exchange that is searched, as it is shown. */
interface Part {
  name: string;
  /** What may stand before a colon to choose it. */
  fields: string[];
  lines(record: ExchangeRecord): (string | null | undefined)[];
  /** The list of requests shows it anyway. */
  isListed?: boolean;
}

export function urlOf({ origin, path, query }: ExchangeRecord): string {
  return `${origin.replace(/^\/\//, "")}${path}${query ? `?${query}` : ""}`;
}

/** As the log names it, or else the first word of the host that says something. */
export function serviceOf({ service, origin }: Pick<ExchangeRecord, "service" | "origin">): string {
  return service ?? /\/\/(?:api\.|www\.)?([a-z][\w-]*)\./i.exec(origin)?.[1] ?? "";
}

function listed(name: string, lines: Part["lines"]): Part {
  return { name, fields: [name], lines, isListed: true };
}

/** The cheap ones first. */
const PARTS: readonly Part[] = [
  listed("method", ({ method }) => [method]),
  listed("service", (record) => [serviceOf(record)]),
  listed("action", ({ action }) => [action]),
  listed("status", ({ status }) => (status === null ? ["none"] : [`${status}`, `${Math.floor(status / 100)}xx`])),
  listed("error", ({ error_code: code }) => [code]),
  listed("resource", ({ address, unit }) => [address, unit]),
  { name: "URL", fields: ["url", "request"], lines: (record) => [urlOf(record), urlDecoded(urlOf(record))] },
  ...SIDES.map((side) => ({
    name: `${side} body`,
    fields: ["body", side],
    lines: (record: ExchangeRecord) =>
      record[`${side}_body_state`] === "binary" ? [] : bodyLines(record[`${side}_body`] ?? ""),
  })),
  ...SIDES.map((side) => ({
    name: `${side} header`,
    fields: ["header", side],
    lines: (record: ExchangeRecord) => record[`${side}_headers`].map((header) => header.join(": ")),
  })),
];

export const EXCHANGE_FIELDS = [...new Set(PARTS.flatMap(({ fields }) => fields))];

export function exchangeQuery(text: string): Query {
  return new Query(text, EXCHANGE_FIELDS);
}

/** The terms that a query looks for in a part, such as `request body`. */
export function termsIn(name: string, { wanted }: Query): Term[] {
  const fields = PARTS.find((part) => part.name === name)?.fields ?? [];
  return wanted.filter(({ field }) => field === undefined || fields.includes(field));
}

/** Whether a query may match where the list of requests does not show it. */
export function looksInside(query: Query): boolean {
  return PARTS.some(({ name, isListed }) => !isListed && termsIn(name, query).length > 0);
}

/** Tells whether an exchange has a term. It takes a redacted record, so that no secret can decide a match. */
export function exchangeHas(record: Redacted<ExchangeRecord>): (term: Term) => boolean {
  const laidOut: ReturnType<Part["lines"]>[] = [];
  return (term) =>
    PARTS.some(({ fields, lines }, index) => {
      if (term.field !== undefined && !fields.includes(term.field)) return false;
      laidOut[index] ??= lines(record);
      return laidOut[index].some((line) => line && term.isIn(line));
    });
}

/** A line of an exchange that holds a term. */
export interface Match {
  part: string;
  line: string;
  terms: Term[];
}

/** The matches that a row of the list does not show, each term's first one ahead of the rest. */
export function matchesIn(record: Redacted<ExchangeRecord>, query: Query): Match[] {
  const unseen = new Set(query.wanted);
  const [firsts, others]: [Match[], Match[]] = [[], []];
  for (const { name, lines, isListed } of PARTS) {
    const sought = termsIn(name, query);
    for (const line of sought.length ? lines(record) : []) {
      const terms = sought.filter((term) => line && term.isIn(line));
      const isFirst = terms.filter((term) => unseen.delete(term)).length > 0;
      if (!line || !terms.length || isListed) continue;
      (isFirst ? firsts : others).push({ part: name, line, terms: sought });
      // The second line is the first one decoded.
      if (name === "URL") break;
    }
  }
  return [...firsts, ...others];
}

/** Where a match is, and the text around it. `more` is the number of those that go unshown. */
export function matchLine({ part, line, terms }: Match, more: number, style: Style, mark: Paint): string {
  const [label, tail] = [`${part}  `, more ? `  +${more} more` : ""];
  const text = excerpt(printable(line.trim()), terms, Math.max(1, style.width - label.length - tail.length));
  return style.dim(clipEnd(label, style.width)) + highlighted(text, terms, mark) + style.dim(tail);
}
