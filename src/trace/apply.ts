// Follows one apply's values. Nearly all are healthy, so cheap checks confirm most of them before any is traced in
// full.

import { compare } from "../compare/equivalence.js";
import { NOTATIONS } from "../compare/likeness.js";
import { partsOf } from "../model/address.js";
import type { Aliases } from "../model/config.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { mayLackRequests } from "../model/operation.js";
import { valueAt } from "../model/path.js";
import { containsWhole, lastSegment, urlDecoded } from "../model/text.js";
import type { ApplyTraces } from "../model/trace.js";
import { type AttributeTrace, type FieldValue, NO_TRACES, NOT_SEEN } from "../model/trace.js";
import { ABSENT, hasValue, is, isEmpty, UNLOGGED } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import { OperationCalls } from "./calls.js";
import { traceErased } from "./erased.js";
import { explain, NOT_ON_WIRE, type WireValues } from "./explain.js";
import { Finder, type FoundValue, holdsPlanned } from "./finder.js";
import type { History } from "./history.js";
import { plannedLine } from "./planned-line.js";
import type { Routes, Screening } from "./routes.js";
import type { Subject } from "./subject.js";
import { traceUnplanned } from "./unplanned.js";
import { subjectOfChange } from "./warnings.js";

const NOT_WRITTEN: FieldValue = { ...NOT_SEEN, value: ABSENT, isCertain: true, whyAbsent: "no-write" };

/**
 * Whether a field confirms the planned value. Another order is accepted: Terraform would have warned unless the list is
 * a set.
 */
function confirms(attribute: Attribute, seen: FieldValue): boolean {
  if (!seen.isCertain || !hasValue(seen.value) || !holdsPlanned(attribute, seen)) return false;
  if (attribute.shape === "blocks") return true;
  return compare(attribute.planned, seen.value).notations.every(
    (notation) =>
      notation.sure || notation === NOTATIONS.order || (notation === NOTATIONS.hidden && attribute.shape === "list"),
  );
}

/**
 * APIs leave out zero values, so a missing field confirms `false` or "". That holds only if the field is known to
 * exist.
 */
function isConfirmedByAbsence({ planned, path, shape }: Attribute, { before, sent, returned }: WireValues): boolean {
  const isKnown =
    path.length > 1 ||
    shape === "blocks" ||
    [before, sent].some(({ isCertain, value }) => isCertain && hasValue(value));
  return isEmpty(planned) && is(returned.value, "absent") && isKnown;
}

/** A tolerated warning of null against empty, such as null stored as "". It is not worth a search. */
function isNoise({ warning, planned, stored }: Attribute): boolean {
  return warning?.problem.kind === "value" && !warning.isFatal && isEmpty(planned) && isEmpty(stored);
}

/** A list of blocks is confirmed if the plan removes none and each block has a confirmed value. */
function isConfirmedByItems(
  { shape, isSetByPlan, block, name }: Attribute,
  places: ReadonlyMap<Attribute, string>,
): boolean {
  const items = shape === "blocks" && !isSetByPlan ? block.lists.get(name)?.items : undefined;
  return !!items?.every((item) => item.all().some((inner) => places.has(inner)));
}

function takenBy(places: ReadonlyMap<Attribute, string>): Map<string, string> {
  return new Map([...places].map(([{ name }, place]) => [place, name]));
}

/** The values without their exchanges, so that they can be reused for another resource of the type. */
function withoutMessages({ before, sent, returned }: WireValues): WireValues {
  const bare = ({ value, isCertain }: FieldValue): FieldValue => ({ ...NOT_SEEN, value, isCertain });
  return { before: bare(before), sent: bare(sent), returned: bare(returned), isNamedInWrite: false };
}

/** Sorts one apply's attributes into confirmed and unconfirmed, and traces the unconfirmed. Use it once. */
class ApplyTracer {
  private readonly calls: OperationCalls;
  private readonly attributes: Attribute[];
  /** No lines are missing and the apply did not fail for another reason, such as a timeout before its last write. */
  private readonly isWhole: boolean;
  private readonly wroteNothing: boolean;
  /** The responses that show the object after the last write. */
  private readonly responses: Exchange[];
  /** The confirmed attributes, each with the place of its field. */
  private readonly places = new Map<Attribute, string>();
  /** The attributes for which a search found no field, each with its values if it was traced in full. */
  private readonly notFound = new Map<Attribute, WireValues | undefined>();

  constructor(
    private readonly apply: Apply,
    private readonly subject: Subject,
    private readonly routes: Routes,
    private readonly refresh: readonly Exchange[],
  ) {
    const { action, exchanges, errors } = apply;
    const isComplete = !mayLackRequests(apply);
    this.calls = new OperationCalls(exchanges, subject);
    this.attributes = subject.root.all();
    this.wroteNothing = action === "Update" && isComplete && exchanges.every(({ intent }) => intent === "read");
    const hasWarning = this.attributes.some(({ warning }) => warning);
    const failed = errors.some((error) => error.inconsistency?.stage !== "result" || !hasWarning);
    this.isWhole = isComplete && !failed && action !== undefined && (this.calls.writes.length > 0 || this.wroteNothing);
    this.responses = this.isWhole && !this.wroteNothing ? this.calls.lastResponses() : [];
  }

  /** Each step takes only the attributes that the one before it left. */
  follow(): Pick<ApplyTraces, "traces" | "confirmed" | "wasObjectSeen"> {
    const { toSearch, withoutField } = this.lookUp();
    const suspects = this.screen(toSearch, withoutField);
    const traces = this.traceSuspects(suspects, withoutField);
    this.routes.missed(this.notFound, this.responses);
    return {
      traces,
      wasObjectSeen: this.places.size > 0,
      confirmed: [...this.places.keys()].flatMap(({ isSetByPlan, path }) => (isSetByPlan ? [path] : [])),
    };
  }

  traceAll(): AttributeTrace[] {
    return this.trace(new Set(this.attributes), new Map()).map(([, trace]) => trace);
  }

  traceUnfinished(): AttributeTrace[] {
    const isWanted = (attribute: Attribute): boolean =>
      this.isScreened(attribute) && !is(attribute.planned, "sensitive");
    // A refused write changed nothing, but it shows what the provider meant to send.
    const { exchanges } = this.apply;
    const refused = exchanges.findLast((exchange) => exchange.intent === "write" && hasFailed(exchange));
    const asSent = exchanges.map((exchange) =>
      exchange === refused ? { ...exchange, response: undefined } : exchange,
    );
    const calls = new OperationCalls(asSent, this.subject);
    const wanted = new Set(calls.writes.length ? this.attributes.filter(isWanted) : []);
    const findOnWire = explain(calls, this.refresh, wanted, {});
    return [...wanted].map((attribute) => this.traceOf(attribute, findOnWire(attribute)));
  }

  /** Step 1: looks for each value where the last resource of the type had it. */
  private lookUp(): { toSearch: Set<Attribute>; withoutField: Screening["withoutField"] } {
    const { places } = this;
    const checked = this.isWhole ? this.attributes.filter((attribute) => this.isScreened(attribute)) : [];
    const { confirmed, withoutField } = this.routes.screen(checked, this.responses);
    for (const [attribute, place] of confirmed) places.set(attribute, place);
    const isSettled = (attribute: Attribute): boolean =>
      places.has(attribute) || withoutField.has(attribute) || isConfirmedByItems(attribute, places);
    return { toSearch: new Set(checked.filter((attribute) => !isSettled(attribute))), withoutField };
  }

  /** Step 2: searches the last responses. Returns the attributes that need a full trace. */
  private screen(toSearch: ReadonlySet<Attribute>, withoutField: Screening["withoutField"]): Set<Attribute> {
    const finder = new Finder(this.calls, toSearch, { taken: takenBy(this.places) });
    const suspects = new Set<Attribute>();
    for (const attribute of this.attributes) {
      attribute.isSetByPlan &&= !this.addressesObject(attribute);
      const isKnownAbsent = withoutField.has(attribute) && (withoutField.get(attribute) || !attribute.isSetByPlan);
      if (this.places.has(attribute) || isKnownAbsent) continue;
      const seen = toSearch.has(attribute) ? finder.returned(attribute) : NOT_SEEN;
      if (attribute.warning) suspects.add(attribute);
      else if (confirms(attribute, seen) || this.isInPulumiOutputs(attribute)) this.confirm(attribute, seen);
      else if (attribute.isSetByPlan || (hasValue(seen.value) && !holdsPlanned(attribute, seen)))
        suspects.add(attribute);
      else if (is(seen.value, "absent")) this.notFound.set(attribute, undefined);
    }
    return suspects;
  }

  /** Step 3: searches every message. Returns the traces of the attributes that are still unconfirmed. */
  private traceSuspects(suspects: ReadonlySet<Attribute>, withoutField: Screening["withoutField"]): AttributeTrace[] {
    const traced = this.trace(suspects, takenBy(this.places));
    for (const [attribute, onWire] of withoutField)
      if (onWire && attribute.isSetByPlan) traced.push([attribute, this.traceOf(attribute, onWire)]);
    const unconfirmed: AttributeTrace[] = [];
    for (const [attribute, trace] of traced) {
      const wasSearched = !attribute.warning && !withoutField.has(attribute);
      if (wasSearched && is(trace.returned.value, "absent") && typeof attribute.path.at(-1) === "string")
        this.notFound.set(attribute, withoutMessages(trace));
      if (!attribute.warning && (confirms(attribute, trace.returned) || isConfirmedByAbsence(attribute, trace)))
        this.confirm(attribute, trace.returned);
      else unconfirmed.push(trace);
    }
    return unconfirmed;
  }

  private confirm(attribute: Attribute, seen: FoundValue): void {
    this.places.set(attribute, attribute.shape === "blocks" ? "" : (seen.place ?? ""));
    if (seen.exchange && this.responses.includes(seen.exchange))
      this.routes.found(attribute, seen, this.calls.response(seen.exchange)?.body?.root);
  }

  private isScreened({ warning, isSetByPlan, planned }: Attribute): boolean {
    return !warning && hasValue(planned) && (isSetByPlan || planned === false || !isEmpty(planned));
  }

  /**
   * Whether the value only locates a new object, as its name, project or region does. Confirming it would say nothing
   * of the settings.
   */
  private addressesObject({ planned, prior, warning }: Attribute): boolean {
    if (typeof planned !== "string" || warning || (hasValue(prior) && !isEmpty(prior))) return false;
    const name = lastSegment(planned);
    // An RPC-style API has no URL for an object, and is asked for it by a parameter such as `RoleName`.
    const isInUrl = (exchange: Exchange): boolean => {
      const { path, body, call } = exchange.request;
      const locator = call.action && exchange.intent === "read" ? `${path} ${body.text}` : path;
      return !hasFailed(exchange) && containsWhole(urlDecoded(locator), name);
    };
    return this.subject.identity.has(planned) || this.apply.exchanges.some(isInUrl);
  }

  /**
   * Whether Pulumi's outputs confirm the value. They come from the API, and are the only evidence if no requests are
   * logged.
   */
  private isInPulumiOutputs({ path, planned }: Attribute): boolean {
    const { change, exchanges } = this.apply;
    if (!change?.stored || exchanges.length || !hasValue(valueAt(change.stored, path))) return false;
    const { answer, notations } = compare(planned, valueAt(change.stored, path));
    return answer !== "different" && notations.every((notation) => notation.sure || notation === NOTATIONS.order);
  }

  private trace(attributes: ReadonlySet<Attribute>, taken: ReadonlyMap<string, string>): [Attribute, AttributeTrace][] {
    const { apply, subject } = this;
    if (!attributes.size) return [];
    const isWanted = (attribute: Attribute): boolean =>
      attribute.warning ? !isNoise(attribute) : this.isWhole && !is(attribute.planned, "sensitive");
    const wanted = new Set([...attributes].filter(isWanted));
    const findOnWire = explain(this.calls, this.refresh, wanted, { taken });
    let inPeers: Finder[] | undefined;
    const peerWriteOf = (attribute: Attribute): Exchange | undefined => {
      inPeers ??= apply.peerWrites.map(
        (writes) => new Finder(new OperationCalls(writes, { ...subject, identity: new Set() }), wanted),
      );
      return inPeers
        .map((finder) => finder.sent(attribute))
        .find(({ isCertain, value }) => isCertain && hasValue(value))?.exchange;
    };
    return [...attributes].map((attribute) => {
      const trace = this.traceOf(attribute, wanted.has(attribute) ? findOnWire(attribute) : NOT_ON_WIRE);
      const isUnsent = trace.sent.whyAbsent === "no-write" || (attribute.warning && is(trace.sent.value, "absent"));
      return [attribute, isUnsent && wanted.has(attribute) ? { ...trace, peerWrite: peerWriteOf(attribute) } : trace];
    });
  }

  private traceOf(attribute: Attribute, onWire: WireValues): AttributeTrace {
    const { apply } = this;
    const { path, shape, isSetByPlan, prior, planned, warning } = attribute;
    const problem = warning?.problem;
    const isInPlan = !isNoise(attribute) && !is(valueAt(apply.change?.planned ?? UNLOGGED, path), "unlogged");
    const isUnwritten = this.wroteNothing && (!warning || apply.exchanges.length > 0);
    // A value missing from the known writes may be in one that was not attributed, such as a second, parallel PUT.
    const mayBeElsewhere =
      (apply.gaps.has("write-unattributed") || (apply.gaps.has("requests-inferred") && !onWire.sent.whyAbsent)) &&
      is(onWire.sent.value, "absent");
    return {
      path,
      shape,
      isSetByPlan,
      prior,
      planned,
      plannedAt: problem && !isInPlan ? problem.at : plannedLine(apply.change, path),
      before: onWire.before,
      sent: isUnwritten ? NOT_WRITTEN : mayBeElsewhere ? NOT_SEEN : onWire.sent,
      returned: onWire.returned,
      stored: problem ? attribute.stored : valueAt(apply.stored?.value ?? UNLOGGED, path),
      storedAt: problem?.at ?? apply.stored?.at,
      problem,
      isFatal: warning?.isFatal ?? false,
      wasReadBack: this.calls.readsAfter().length > 0,
      peerWrite: undefined,
      isNamedInWrite: onWire.isNamedInWrite,
    };
  }
}

/**
 * Follows an apply's values from the plan to the state. It reads the unit's history, and adds to its known field paths.
 */
export function traceApply(apply: Apply, history: History, aliases: Aliases = []): ApplyTraces {
  const { address = "", action, change, errors } = apply;
  if (action === "Delete") return NO_TRACES;
  const routes = history.routesOf(partsOf(address).type);
  const refresh = history.refreshes.get(address)?.exchanges.filter(({ intent }) => intent === "read") ?? [];
  const subject = subjectOfChange(apply, aliases);
  const tracer = new ApplyTracer(apply, subject, routes, refresh.reverse());
  const isWhole = !mayLackRequests(apply) && !errors.length;
  const earlier = { refresh, apply: history.applies.get(address)?.exchanges ?? [] };
  return {
    ...NO_TRACES,
    ...tracer.follow(),
    ...(isWhole && !change && traceUnplanned(apply, earlier)),
    erased: isWhole && change && action === "Update" ? traceErased(apply, subject.root, refresh) : [],
    traceAll: () => tracer.traceAll(),
    traceUnfinished: () => tracer.traceUnfinished(),
  };
}
