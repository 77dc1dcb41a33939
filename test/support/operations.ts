// Closed operations and traces, built directly for tests of the stages after `correlate`.
import { OpenExchange } from "../../src/correlate/open-exchange.js";
import { NOT_SEEN } from "../../src/model/trace.js";
import { ABSENT, fromJson, UNLOGGED } from "../../src/model/value.js";
import { ADDRESS } from "./logs.js";

export const AT = { file: "test.log", line: 1 };

let line = 1;

function message(body) {
  const text = typeof body === "string" ? body : (JSON.stringify(body) ?? "");
  return {
    at: { ...AT, line: ++line },
    endLine: line,
    call: { provider: "acme" },
    headers: [],
    body: { text, state: "whole" },
  };
}

/** Each exchange gets later lines than the one before it. */
export function exchange(method, target, sent, returned, { status = returned ? 200 : 204, pairing = "content" } = {}) {
  const [path, query = ""] = target.split("?");
  const open = new OpenExchange({ ...message(sent), method, path, query, origin: "" }, undefined);
  open.pair({ ...message(returned), status }, pairing);
  return open;
}

/** The planned change of an object named `w1`. It is a create if `before` is null. */
export function plannedChange(before, after) {
  const named = (state) => fromJson(state && { name: "w1", ...state });
  const action = before ? "Update" : "Create";
  return {
    address: ADDRESS,
    action,
    prior: named(before),
    planned: named(after),
    replacePaths: [],
    source: "given",
    at: AT,
  };
}

export function applyOf({ gaps = [], ...fields }) {
  return {
    kind: "apply",
    id: 1,
    revision: 0,
    run: 1,
    address: ADDRESS,
    action: fields.change?.action ?? "Update",
    start: AT,
    warnings: [],
    errors: [],
    exchanges: [],
    remarks: [],
    skippedPolls: 0,
    gaps: new Set(gaps),
    peerWrites: [],
    samePathWrites: [],
    ...fields,
  };
}

/** A value that a message certainly has, in a field of the attribute's name. */
export function seen(json, more = {}) {
  const value = json === undefined ? ABSENT : fromJson(json);
  return { value, isCertain: true, reasons: ["same-name"], field: "size", place: "size", ...more };
}

/** The trace of an attribute `size`. With `stored`, Terraform has warned that it differs from the plan. */
export function traceOf({ prior, planned, stored, ...fields }) {
  const [was, now] = [fromJson(planned), stored === undefined ? UNLOGGED : fromJson(stored)];
  return {
    path: ["size"],
    shape: Array.isArray(planned) ? "list" : "value",
    isSetByPlan: true,
    prior: prior === undefined ? UNLOGGED : fromJson(prior),
    planned: was,
    stored: now,
    problem: stored === undefined ? undefined : { path: ["size"], kind: "value", was, now, text: "", at: AT },
    before: NOT_SEEN,
    sent: NOT_SEEN,
    returned: NOT_SEEN,
    isFatal: false,
    wasReadBack: true,
    isNamedInWrite: false,
    ...fields,
  };
}
