import type { Problem } from "../../model/diagnostic.js";
import { equivalent } from "../../model/equivalence.js";
import { type Exchange, isWrite } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { Fit, inconsistenciesOf, type Operation, type Trace } from "../../model/operation.js";
import { formatPath, type Path, startsWith, valueAt, withValueAt } from "../../model/path.js";
import type { Position } from "../../model/position.js";
import { ABSENT, is, isEmpty, isShown, UNLOGGED, type Value } from "../../model/value.js";
import { plannedValues } from "./planned-values.js";
import { follow, isUnseen, type Observed, observeSilently, observeUnwritten } from "./silent.js";
import { compareStates } from "./states.js";
import { type Aliases, subjectOf } from "./subject.js";
import { NOT_SEEN, Wire } from "./wire.js";
import type { WireMemory } from "./wire-memory.js";

const UNOBSERVED: Observed = { sent: NOT_SEEN, returned: NOT_SEEN, before: NOT_SEEN };

interface Told {
  problem: Problem;
  fatal: boolean;
}

function problemsOf(operation: Operation): Told[] {
  const told = inconsistenciesOf(operation, "result").flatMap(({ problems, tolerated }) =>
    problems.map((problem) => ({ problem, fatal: !tolerated })),
  );
  const { change, stored } = operation;
  // Terraform has compared the states already, unless its messages are not in this log.
  const compared = change && stored && !told.length ? compareStates(change.planned, stored.value, stored.at) : [];
  return [
    ...told.filter(({ problem }) => problem.path.length > 0),
    ...compared.map((problem) => ({ problem, fatal: false })),
  ];
}

/** The plan, with what the warnings add: they show values that were unknown or hidden in it. */
function plannedState(operation: Operation, told: Told[]): Value {
  let state = operation.change?.planned ?? UNLOGGED;
  for (const { problem } of told.slice(0, 1000)) {
    const { path, kind, was } = problem;
    if (!isShown(was) || isEmpty(was)) continue;
    const known = valueAt(state, path);
    if (kind === "value" && !isShown(known)) state = withValueAt(state, path, was);
    else if (
      kind === "set-element" &&
      (!is(known, "list") || (known.partial && !known.items.some((item) => equivalent(item, was))))
    ) {
      state = withValueAt(state, path, {
        kind: "list",
        items: [...(is(known, "list") ? known.items : []), was],
        partial: true,
      });
    }
  }
  return state;
}

function plannedLine({ change }: Operation, path: Path): Position | undefined {
  for (let length = path.length; change?.lines && length > 0; length--) {
    const line = change.lines.get(formatPath(path.slice(0, length)));
    if (line) return { file: change.at.file, line };
  }
  return change?.at;
}

/** Whether one of these requests writes a field for an attribute that Terraform warned of. */
export function holdsWarnedField(operation: Operation, exchanges: Exchange[]): boolean {
  const told = problemsOf(operation);
  const wire = new Wire(exchanges, subjectOf(operation, plannedState(operation, told), []));
  return told.some(({ problem: { path, was, now } }) => {
    const sent = equivalent(was, now) ? NOT_SEEN : wire.sent({ path, values: [was, now] });
    return sent.fit >= Fit.near && (isShown(sent.value) || sent.reason === "outside-mask");
  });
}

/** Follows each attribute that Terraform complained of, and each that a response shows to differ from the plan. */
export function traceOperation(operation: Operation, memory: WireMemory, aliases: Aliases): Trace[] {
  const { action, change, exchanges } = operation;
  const told = problemsOf(operation);
  if (action === "Delete" || (!told.length && !change)) return [];
  const state = plannedState(operation, told);
  const priorState = action === "Create" ? null : (change?.prior ?? UNLOGGED);
  const subject = subjectOf(operation, state, aliases);
  const wire = new Wire(exchanges, subject);

  const { readBack } = wire;
  const wroteNothing =
    action === "Update" && !operation.incomplete && !exchanges.some(({ request }) => isWrite(request));

  const traces = told.map(({ problem, fatal }): Trace => {
    const { path, kind, was, now } = problem;
    const isValue = kind === "value";
    const planned = isValue && !is(was, "unlogged") ? was : valueAt(state, path);
    const stored = isValue && !is(now, "unlogged") ? now : valueAt(operation.stored?.value ?? UNLOGGED, path);
    const prior = valueAt(priorState, path);
    const blocks =
      !isValue &&
      !(is(planned, "list") && planned.items.length > 0 && planned.items.every((item) => !is(item, "object")));
    const isNoise = isValue && !fatal && isEmpty(planned) && isEmpty(stored);
    const observed =
      isNoise || !exchanges.length ? UNOBSERVED : follow(wire, { path, values: [planned, stored, prior], blocks });
    let sent =
      wroteNothing && exchanges.length ? { value: ABSENT, fit: Fit.exact, reason: "no-write" as const } : observed.sent;
    if (operation.ambiguous && is(sent.value, "absent")) sent = NOT_SEEN;
    const fromPlan = !isNoise && !is(valueAt(change?.planned ?? UNLOGGED, path), "unlogged");
    const plannedAt = fromPlan ? plannedLine(operation, path) : problem.at;
    return {
      path,
      prior,
      planned,
      plannedAt,
      ...observed,
      sent,
      stored,
      storedAt: problem.at,
      problem,
      fatal,
      readBack,
    };
  });

  const failed = operation.errors.some((error) => error.inconsistency?.stage !== "result" || !told.length);
  if (operation.incomplete || failed || !action || (!wire.writes.length && !wroteNothing)) return traces;
  const [refresh, sibling] = wroteNothing
    ? [memory.refreshOf(operation), memory.siblingWritesOf(operation)].map((others) => new Wire(others, subject))
    : [];
  const loud = traces.filter(({ problem }) => problem?.kind === "value").map(({ path }) => path);
  for (const value of plannedValues(state, priorState)) {
    const { path, planned, prior } = value;
    if (value.removed && is(planned, "list") && planned.items.length > LIMITS.setElements) operation.oversized = true;
    if (loud.some((warned) => startsWith(path, warned))) continue;
    const observed =
      refresh && sibling ? observeUnwritten(value, wire, refresh, sibling) : observeSilently(value, wire);
    if (
      action === "Update" &&
      !operation.stored &&
      !(observed && isShown(observed.returned.value)) &&
      observed?.sent.reason !== "no-write" &&
      isUnseen(value, wire)
    ) {
      operation.unseen = [...(operation.unseen ?? []).slice(0, 50), path];
    }
    if (!observed) continue;
    const stored = valueAt(operation.stored?.value ?? UNLOGGED, path);
    traces.push({
      path,
      prior,
      planned,
      plannedAt: plannedLine(operation, path),
      ...observed,
      stored,
      storedAt: operation.stored?.at,
      fatal: false,
      readBack,
    });
  }
  return traces;
}
