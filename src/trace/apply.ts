// Follows one change's values. Nearly all are healthy, so they are screened against the last reads first.

import { isRead } from "../api/intent.js";
import { compare } from "../compare/equivalence.js";
import { NOTATIONS } from "../compare/likeness.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { formatPath, type Path, valueAt } from "../model/path.js";
import type { Position } from "../model/position.js";
import { containsWhole, lastSegment, urlDecoded } from "../model/text.js";
import { type AttributeTrace, type FieldValue, type Followed, NOT_SEEN } from "../model/trace.js";
import { ABSENT, hasValue, is, isEmpty, UNLOGGED } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import { OperationCalls } from "./calls.js";
import { explain, NOT_ON_WIRE, type WireValues } from "./explain.js";
import { Finder, type FoundValue, holdsPlanned } from "./finder.js";
import type { Siblings } from "./siblings.js";
import type { Subject } from "./subject.js";

const NOT_WRITTEN: FieldValue = { ...NOT_SEEN, value: ABSENT, isCertain: true, whyAbsent: "no-write" };

export function plannedLine({ change }: Pick<Operation, "change">, path: Path): Position | undefined {
  for (let length = path.length; change?.lines && length > 0; length--) {
    const line = change.lines.get(formatPath(path.slice(0, length)));
    if (line) return { file: change.at.file, line };
  }
  return change?.at;
}

/** Terraform warns of a list in another order, so in silence it is a set. */
export function confirms(attribute: Attribute, seen: FieldValue): boolean {
  if (!seen.isCertain || !hasValue(seen.value) || !holdsPlanned(attribute, seen)) return false;
  if (attribute.shape === "blocks") return true;
  return compare(attribute.planned, seen.value).notations.every(
    (notation) =>
      notation.sure || notation === NOTATIONS.order || (notation === NOTATIONS.hidden && attribute.shape === "list"),
  );
}

/** APIs leave out a zero value, which shows it only if the field is known. */
function isConfirmedByAbsence({ planned, path, shape }: Attribute, { before, sent, returned }: WireValues): boolean {
  const isKnown =
    path.length > 1 ||
    shape === "blocks" ||
    [before, sent].some(({ isCertain, value }) => isCertain && hasValue(value));
  return isEmpty(planned) && is(returned.value, "absent") && isKnown;
}

function isNoise({ warning, planned, stored }: Attribute): boolean {
  return warning?.problem.kind === "value" && !warning.isFatal && isEmpty(planned) && isEmpty(stored);
}

/** A list that loses no block by plan is whole if each of its blocks was found. */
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

/** What was observed, as it holds for another resource. */
function withoutMessages({ before, sent, returned }: WireValues): WireValues {
  const bare = ({ value, isCertain }: FieldValue): FieldValue => ({ ...NOT_SEEN, value, isCertain });
  return { before: bare(before), sent: bare(sent), returned: bare(returned), isNamedInWrite: false };
}

/** One change, with its calls and what the run knows of its type. */
export class ApplyTracer {
  private readonly calls: OperationCalls;
  private readonly attributes: Attribute[];
  /** Its lines are all there, and it did not fail on anything else, so silence means something. */
  private readonly isWhole: boolean;
  private readonly wroteNothing: boolean;

  constructor(
    private readonly operation: Operation,
    private readonly subject: Subject,
    private readonly siblings: Siblings,
    private readonly refresh: readonly Exchange[],
  ) {
    const { action, exchanges, incomplete, errors } = operation;
    this.calls = new OperationCalls(exchanges, subject);
    this.attributes = subject.root.all();
    this.wroteNothing = action === "Update" && !incomplete && exchanges.every(({ request }) => isRead(request));
    const hasWarning = this.attributes.some(({ warning }) => warning);
    const failed = errors.some((error) => error.inconsistency?.stage !== "result" || !hasWarning);
    this.isWhole =
      !incomplete && !failed && action !== undefined && (this.calls.writes.length > 0 || this.wroteNothing);
  }

  follow(): Omit<Followed, "fields"> {
    const { calls, siblings } = this;
    const responses = this.isWhole && !this.wroteNothing ? calls.lastResponses() : [];
    const screened = new Set(this.isWhole ? this.attributes.filter((attribute) => this.isScreened(attribute)) : []);
    const { confirmed: places, withoutField } = siblings.routes.screen(screened, responses);
    for (const attribute of screened)
      if (places.has(attribute) || withoutField.has(attribute) || isConfirmedByItems(attribute, places))
        screened.delete(attribute);

    const finder = new Finder(calls, screened, { taken: takenBy(places) });
    const suspects = new Set<Attribute>();
    const notFound = new Map<Attribute, WireValues | undefined>();
    const confirm = (attribute: Attribute, seen: FoundValue): void => {
      places.set(attribute, attribute.shape === "blocks" ? "" : (seen.place ?? ""));
      if (seen.exchange && responses.includes(seen.exchange))
        siblings.routes.found(attribute, seen, calls.response(seen.exchange)?.body?.root);
    };
    for (const attribute of this.attributes) {
      attribute.isSetByPlan &&= !this.addressesObject(attribute);
      if (
        places.has(attribute) ||
        (withoutField.has(attribute) && (withoutField.get(attribute) || !attribute.isSetByPlan))
      )
        continue;
      const seen = screened.has(attribute) ? finder.returned(attribute) : NOT_SEEN;
      if (attribute.warning) suspects.add(attribute);
      else if (confirms(attribute, seen) || this.isInPulumiOutputs(attribute)) confirm(attribute, seen);
      else if (attribute.isSetByPlan || (hasValue(seen.value) && !holdsPlanned(attribute, seen)))
        suspects.add(attribute);
      else if (is(seen.value, "absent")) notFound.set(attribute, undefined);
    }

    const explained = this.trace(suspects, takenBy(places));
    for (const [attribute, onWire] of withoutField)
      if (onWire && attribute.isSetByPlan) explained.push([attribute, this.traceOf(attribute, onWire)]);
    const traces: AttributeTrace[] = [];
    for (const [attribute, trace] of explained) {
      const isOpen = !attribute.warning && !withoutField.has(attribute);
      if (isOpen && is(trace.returned.value, "absent") && typeof attribute.path.at(-1) === "string")
        notFound.set(attribute, withoutMessages(trace));
      if (!attribute.warning && (confirms(attribute, trace.returned) || isConfirmedByAbsence(attribute, trace)))
        confirm(attribute, trace.returned);
      else traces.push(trace);
    }
    siblings.routes.missed(notFound, responses);
    const confirmed = [...places.keys()].flatMap(({ isSetByPlan, path }) => (isSetByPlan ? [path] : []));
    const every = (): AttributeTrace[] => this.trace(new Set(this.attributes), new Map()).map(([, trace]) => trace);
    return { traces, confirmed, every };
  }

  private isScreened({ warning, isSetByPlan, planned }: Attribute): boolean {
    return !warning && hasValue(planned) && (isSetByPlan || planned === false || !isEmpty(planned));
  }

  /** A new object's name, project or region comes back whatever became of its settings. */
  private addressesObject({ planned, prior, warning }: Attribute): boolean {
    if (typeof planned !== "string" || warning || (hasValue(prior) && !isEmpty(prior))) return false;
    const name = lastSegment(planned);
    const isInUrl = (exchange: Exchange): boolean =>
      !hasFailed(exchange) && containsWhole(urlDecoded(exchange.request.path), name);
    return this.subject.identity.has(planned) || this.operation.exchanges.some(isInUrl);
  }

  /** Pulumi's outputs are read from the API, and all else there is to see unless the provider's requests are logged. */
  private isInPulumiOutputs({ path, planned }: Attribute): boolean {
    const { change, exchanges } = this.operation;
    return !!change?.stored && !exchanges.length && compare(planned, valueAt(change.stored, path)).answer === "same";
  }

  private trace(attributes: ReadonlySet<Attribute>, taken: ReadonlyMap<string, string>): [Attribute, AttributeTrace][] {
    const { operation, subject, siblings } = this;
    if (!attributes.size) return [];
    const isWanted = (attribute: Attribute): boolean =>
      attribute.warning ? !isNoise(attribute) : this.isWhole && !is(attribute.planned, "sensitive");
    const wanted = new Set([...attributes].filter(isWanted));
    const findOnWire = explain(this.calls, this.refresh, wanted, { taken });
    let inSiblings: Finder[] | undefined;
    const peerWriteOf = (attribute: Attribute): Exchange | undefined => {
      inSiblings ??= siblings
        .others(operation)
        .map(({ exchanges }) => new Finder(new OperationCalls(exchanges, { ...subject, identity: new Set() }), wanted));
      return inSiblings
        .map((finder) => finder.sent(attribute))
        .find(({ isCertain, value }) => isCertain && hasValue(value))?.exchange;
    };
    return [...attributes].map((attribute) => {
      const trace = this.traceOf(attribute, wanted.has(attribute) ? findOnWire(attribute) : NOT_ON_WIRE);
      const isUnsent = trace.sent.whyAbsent === "no-write" || (attribute.warning && is(trace.sent.value, "absent"));
      if (isUnsent && wanted.has(attribute)) trace.peerWrite = peerWriteOf(attribute);
      return [attribute, trace];
    });
  }

  private traceOf(attribute: Attribute, onWire: WireValues): AttributeTrace {
    const { operation } = this;
    const { path, shape, isSetByPlan, prior, planned, warning } = attribute;
    const problem = warning?.problem;
    const isInPlan = !isNoise(attribute) && !is(valueAt(operation.change?.planned ?? UNLOGGED, path), "unlogged");
    const isUnwritten = this.wroteNothing && (!warning || operation.exchanges.length > 0);
    const mayBeElsewhere =
      (operation.ambiguous || (operation.inferred && !onWire.sent.whyAbsent)) && is(onWire.sent.value, "absent");
    return {
      path,
      shape,
      isSetByPlan,
      prior,
      planned,
      plannedAt: problem && !isInPlan ? problem.at : plannedLine(operation, path),
      before: onWire.before,
      sent: isUnwritten ? NOT_WRITTEN : mayBeElsewhere ? NOT_SEEN : onWire.sent,
      returned: onWire.returned,
      stored: problem ? attribute.stored : valueAt(operation.stored?.value ?? UNLOGGED, path),
      storedAt: problem?.at ?? operation.stored?.at,
      problem,
      isFatal: warning?.isFatal ?? false,
      wasReadBack: this.calls.readsAfter().length > 0,
      peerWrite: undefined,
      isNamedInWrite: onWire.isNamedInWrite,
    };
  }
}
