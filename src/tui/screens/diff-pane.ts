import { clipEnd, type Paint } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import type { Exploration } from "../data/exploration.js";
import { type Ink, type Pane, type PaneRow, wrapIndented } from "../frame.js";
import { COMPARED_FIELDS, diffBodies, type FieldDiff } from "./body-diff.js";

/** How many reads after a write are considered. The pane's title gives the line of the chosen response. */
const NEAREST_READS = 12;
const MAX_DIFF_ROW_LENGTH = 2_000;

/**
 * The exchanges that may return what a write sent: the write itself, and the reads before the resource's next write.
 * Many APIs only acknowledge a write, without returning the object.
 */
function responseCandidatesFor(write: ExchangeRow, data: Exploration): ExchangeRow[] {
  const later = write.address ? data.requests.of(write).slice(1) : [];
  const firstRead = later.findIndex((row) => !row.write);
  const fromRead = firstRead < 0 ? [] : later.slice(firstRead);
  const end = fromRead.findIndex((row) => row.write);
  const reads = fromRead.slice(0, end < 0 ? NEAREST_READS : Math.min(end, NEAREST_READS));
  return [write, ...reads].filter(
    ({ status, pairing, unsure }) => (status ?? 500) < 400 && pairing !== "guessed" && !unsure,
  );
}

function matched(fields: FieldDiff[]): number {
  return fields.filter(({ returned }) => returned !== undefined).length;
}

/**
 * Compares a request's body with the response that has the most of its fields, or with the latest of several that tie.
 */
export function diffPane(row: ExchangeRow, data: Exploration, width: number, ink: Ink): Pane {
  const sent = data.requests.recordOf(row).request_body;
  let best: ExchangeRow | undefined;
  let fields: FieldDiff[] = [];
  for (const candidate of sent ? responseCandidatesFor(row, data) : []) {
    const own = diffBodies(sent, data.requests.recordOf(candidate).response_body ?? "");
    if (matched(own) < matched(fields)) continue;
    best = candidate;
    fields = own;
  }
  const rowsOf = (text: string, paint: Paint, line = row.line): PaneRow[] =>
    wrapIndented(printable(clipEnd(text, MAX_DIFF_ROW_LENGTH)), width - 2).map((part) => ({
      text: paint(part),
      whole: printable(text),
      link: { file: row.file, line },
    }));
  if (!best || !matched(fields)) {
    const why = sent ? "No response in the log has any of the fields that were sent." : "This request has no body.";
    return { title: "Sent vs returned", rows: rowsOf(why, ink.dim) };
  }
  const { responseLine } = best;
  const changed = fields.filter(({ returned, isSame }) => returned !== undefined && !isSame);
  const missing = fields.filter(({ returned }) => returned === undefined);
  const rows = [
    ...changed.flatMap(({ field, sent, returned }) => [
      ...rowsOf(`- ${field}: ${sent}`, ink.green),
      ...rowsOf(`+ ${field}: ${returned}`, ink.red, responseLine),
    ]),
    ...missing.flatMap(({ field, sent }) => rowsOf(`? ${field}: ${sent}  (not returned)`, ink.yellow)),
    ...fields.filter(({ isSame }) => isSame).flatMap(({ field, sent }) => rowsOf(`  ${field}: ${sent}`, ink.dim)),
  ];
  const counts = `${changed.length} changed, ${missing.length} missing${fields.length < COMPARED_FIELDS ? "" : ` of the first ${COMPARED_FIELDS}`}`;
  return { title: `Sent (-) vs returned (+) at line ${responseLine} · ${counts}`, rows };
}
