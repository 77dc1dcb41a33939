import { Readable } from "node:stream";
import { diff } from "../../src/index.js";
import { ADDRESS, Log, PATH } from "../support/logs.js";

/** A call: its method, target, request body, response body and status. */
export const call = (method, target, sent = undefined, returned = undefined, status = 200) => ({
  method,
  target,
  sent,
  returned,
  status,
});
export const put = (sent, status = 200) => call("PUT", PATH, sent, undefined, status);
export const get = (returned, target = PATH, status = 200) => call("GET", target, undefined, returned, status);

/** A call with these request headers. */
export const withHeaders = (headers, base = put({ size: 1 })) => ({ ...base, headers });

/** Builds a log from one resource's calls, or from calls keyed by address. The address "" means no resource. */
export function logOf(calls, start = undefined) {
  const log = new Log(start).begin();
  for (const [address, own] of Array.isArray(calls) ? [[ADDRESS, calls]] : Object.entries(calls)) {
    if (address) log.apply(address);
    for (const { method, target, sent, returned, status, takes = 0, headers = {} } of own) {
      log.request(method, target, sent).time += takes;
      const at = log.lines.findLastIndex((line) => line.includes("Content-Type: "));
      const [lead] = log.lines[at].split("Content-Type: ");
      const lines = Object.entries({ "Content-Type": "application/json", ...headers }).map(
        (pair) => lead + pair.join(": "),
      );
      log.lines.splice(at, 1, ...lines);
      log.response(status, returned);
    }
    if (address) log.console(`${address}: Modifications complete after 1s`).time += 1000;
  }
  return log.end().text;
}

/** Compares two runs, each a log's text or its calls. The second is a day after the first. */
export function compared(before, after, options = {}) {
  const streamOf = (run, start) => Readable.from([typeof run === "string" ? run : logOf(run, start)]);
  return diff(streamOf(before, "2025-01-01T00:00:00Z"), streamOf(after, "2025-01-02T00:00:00Z"), options);
}

const shown = (value) => (value === undefined ? "-" : JSON.stringify(value));

function summaryOf(one) {
  if (one.kind === "noise") return `${one.reason}: ${one.field}`;
  if (one.moved) return `${one.field} moved ${one.moved.map(({ from, to }) => `${from}>${to}`)}`;
  if (one.kind === "field") return `${one.field} ${shown(one.before)} ${shown(one.after)}`;
  if (one.kind === "finding") return `finding ${one.finding} ${one.rule}`;
  if (one.call === "added" || one.call === "gone") return `${one.kind} ${one.call} ${one.method} ${one.path}`;
  return `${one.kind} ${one.field ? `${one.field} ` : ""}${one.before ?? "-"} ${one.after ?? "-"}`;
}

/** Each difference in a few words, noise included. */
export async function outline(before, after) {
  const { differences } = await compared(before, after, { all: true });
  return differences.map(
    (one) => `${one.uncertain ? "possibly " : ""}${summaryOf(one)}${one.read_back ? " (read back)" : ""}`,
  );
}
