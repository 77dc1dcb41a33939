import { urlDecoded } from "../../model/text.js";
import type { ExchangeRecord, Redacted } from "../../redact/redactor.js";
import { bodyLines } from "../body-text.js";
import { clipEnd, type Paint, type Style } from "../layout.js";
import { printable } from "../printable.js";
import { excerpt, highlighted } from "./highlight.js";
import { Query, type Term } from "./query.js";

const MESSAGE_SIDES = ["request", "response"] as const;

/** A searchable part of an exchange, in its displayed form. */
interface SearchablePart {
  name: string;
  /** The field prefixes that select this part in a query, such as `body` in `body:size`. */
  fields: string[];
  lines(record: ExchangeRecord): (string | null | undefined)[];
  /** The request list already shows this part in its rows. */
  isListed?: boolean;
}

export function displayUrlOf({ origin, path, query }: ExchangeRecord): string {
  return `${origin.replace(/^\/\//, "")}${path}${query ? `?${query}` : ""}`;
}

/** The service that the log names, or else the first label of the host after any `api.` or `www.`. */
export function serviceOf({ service, origin }: Pick<ExchangeRecord, "service" | "origin">): string {
  return service ?? /\/\/(?:api\.|www\.)?([a-z][\w-]*)\./i.exec(origin)?.[1] ?? "";
}

function listedPart(name: string, lines: SearchablePart["lines"]): SearchablePart {
  return { name, fields: [name], lines, isListed: true };
}

/** The parts that are cheapest to search come first. */
const PARTS: readonly SearchablePart[] = [
  listedPart("method", ({ method }) => [method]),
  listedPart("service", (record) => [serviceOf(record)]),
  listedPart("action", ({ action }) => [action]),
  listedPart("status", ({ status }) => (status === null ? ["none"] : [`${status}`, `${Math.floor(status / 100)}xx`])),
  listedPart("error", ({ error_code: code }) => [code]),
  listedPart("resource", ({ address, unit }) => [address, unit]),
  {
    name: "URL",
    fields: ["url", "request"],
    lines: (record) => [displayUrlOf(record), urlDecoded(displayUrlOf(record))],
  },
  ...MESSAGE_SIDES.map((side) => ({
    name: `${side} body`,
    fields: ["body", side],
    lines: (record: ExchangeRecord) =>
      record[`${side}_body_state`] === "binary" ? [] : bodyLines(record[`${side}_body`] ?? ""),
  })),
  ...MESSAGE_SIDES.map((side) => ({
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

/** Whether a query may match a part that the rows of the request list do not show. */
export function looksInside(query: Query): boolean {
  return PARTS.some(({ name, isListed }) => !isListed && termsIn(name, query).length > 0);
}

/**
 * Returns a test for whether an exchange contains a term. The record is redacted, so a search cannot reveal a secret.
 */
export function exchangeHas(record: Redacted<ExchangeRecord>): (term: Term) => boolean {
  const laidOut: ReturnType<SearchablePart["lines"]>[] = [];
  return (term) =>
    PARTS.some(({ fields, lines }, index) => {
      if (term.field !== undefined && !fields.includes(term.field)) return false;
      laidOut[index] ??= lines(record);
      return laidOut[index].some((line) => line && term.isIn(line));
    });
}

/** A line of an exchange that contains a term. */
export interface Match {
  part: string;
  line: string;
  terms: Term[];
}

/** The matches that the exchange's row does not show. Each term's first match comes before the others. */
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
      // The URL's second line is only the decoded form of the first.
      if (name === "URL") break;
    }
  }
  return [...firsts, ...others];
}

/** Formats a match as its part's name and the surrounding text. `more` is the number of matches not shown. */
export function matchLine({ part, line, terms }: Match, more: number, style: Style, mark: Paint): string {
  const [label, tail] = [`${part}  `, more ? `  +${more} more` : ""];
  const text = excerpt(printable(line.trim()), terms, Math.max(1, style.width - label.length - tail.length));
  return style.dim(clipEnd(label, style.width)) + highlighted(text, terms, mark) + style.dim(tail);
}
