// Follows one change's values. Nearly all are healthy, so they are screened against the last reads first.

import { isRead } from "../api/intent.js";
import { compare } from "../compare/equivalence.js";
import { NOTATIONS } from "../compare/likeness.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { formatPath, type Path, valueAt } from "../model/path.js";
import type { Position } from "../model/position.js";
import { containsWhole, lastSegment, urlDecoded } from "../model/text.js";
import { type Followed, NOT_SEEN, type Observation, type Trace } from "../model/trace.js";
import { ABSENT, is, isEmpty, isShown, UNLOGGED } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import { Calls } from "./calls.js";
import { explain, type Observed, UNOBSERVED } from "./explain.js";
import { Finder, holdsPlanned, type Sighting } from "./finder.js";
import type { Siblings } from "./siblings.js";
import type { Subject } from "./subject.js";

const NOT_WRITTEN: Observation = { ...NOT_SEEN, value: ABSENT, sure: true, reason: "no-write" };

export function plannedLine({ change }: Pick<Operation, "change">, path: Path): Position | undefined {
  for (let length = path.length; change?.lines && length > 0; length--) {
    const line = change.lines.get(formatPath(path.slice(0, length)));
    if (line) return { file: change.at.file, line };
  }
  return change?.at;
}

/** Terraform warns of a list in another order, so in silence it is a set. */
export function confirms(attribute: Attribute, seen: Observation): boolean {
  if (!seen.sure || !isShown(seen.value) || !holdsPlanned(attribute, seen)) return false;
  if (attribute.shape === "blocks") return true;
  return compare(attribute.planned, seen.value).notations.every(
    (notation) =>
      notation.sure || notation === NOTATIONS.order || (notation === NOTATIONS.hidden && attribute.shape === "list"),
  );
}

/** APIs leave out a zero value, which shows it only if the field is known. */
function isConfirmedByAbsence({ planned, path, shape }: Attribute, { before, sent, returned }: Observed): boolean {
  const isKnown =
    path.length > 1 || shape === "blocks" || [before, sent].some(({ sure, value }) => sure && isShown(value));
  return isEmpty(planned) && is(returned.value, "absent") && isKnown;
}

function isNoise({ complaint, planned, stored }: Attribute): boolean {
  return complaint?.problem.kind === "value" && !complaint.fatal && isEmpty(planned) && isEmpty(stored);
}

/** A list that loses no block by plan is whole if each of its blocks was found. */
function isConfirmedByItems({ shape, asked, block, name }: Attribute, places: ReadonlyMap<Attribute, string>): boolean {
  const items = shape === "blocks" && !asked ? block.lists.get(name)?.items : undefined;
  return !!items?.every((item) => item.all().some((inner) => places.has(inner)));
}

function takenBy(places: ReadonlyMap<Attribute, string>): Map<string, string> {
  return new Map([...places].map(([{ name }, place]) => [place, name]));
}

/** What was observed, as it holds for another resource. */
function withoutMessages({ before, sent, returned }: Observed): Observed {
  const bare = ({ value, sure }: Observation): Observation => ({ ...NOT_SEEN, value, sure });
  return { before: bare(before), sent: bare(sent), returned: bare(returned), named: false };
}

/** One change, with its calls and what the run knows of its type. */
export class Follower {
  private readonly calls: Calls;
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
    this.calls = new Calls(exchanges, subject);
    this.attributes = subject.root.all();
    this.wroteNothing = action === "Update" && !incomplete && exchanges.every(({ request }) => isRead(request));
    const hasComplaint = this.attributes.some(({ complaint }) => complaint);
    const failed = errors.some((error) => error.inconsistency?.stage !== "result" || !hasComplaint);
    this.isWhole =
      !incomplete && !failed && action !== undefined && (this.calls.writes.length > 0 || this.wroteNothing);
  }

  follow(): Omit<Followed, "fields"> {
    const { calls, siblings } = this;
    const responses = this.isWhole && !this.wroteNothing ? calls.lastResponses() : [];
    const screened = new Set(this.isWhole ? this.attributes.filter((attribute) => this.isScreened(attribute)) : []);
    const { confirmed: places, nowhere } = siblings.routes.screen(screened, responses);
    for (const attribute of screened)
      if (places.has(attribute) || nowhere.has(attribute) || isConfirmedByItems(attribute, places))
        screened.delete(attribute);

    const finder = new Finder(calls, screened, { taken: takenBy(places) });
    const suspects = new Set<Attribute>();
    const missing = new Map<Attribute, Observed | undefined>();
    const confirm = (attribute: Attribute, seen: Sighting): void => {
      places.set(attribute, attribute.shape === "blocks" ? "" : (seen.place ?? ""));
      if (seen.exchange && responses.includes(seen.exchange))
        siblings.routes.found(attribute, seen, calls.response(seen.exchange)?.body?.root);
    };
    for (const attribute of this.attributes) {
      attribute.asked &&= !this.addressesObject(attribute);
      if (places.has(attribute) || (nowhere.has(attribute) && (nowhere.get(attribute) || !attribute.asked))) continue;
      const seen = screened.has(attribute) ? finder.returned(attribute) : NOT_SEEN;
      if (attribute.complaint) suspects.add(attribute);
      else if (confirms(attribute, seen) || this.isInPulumiOutputs(attribute)) confirm(attribute, seen);
      else if (attribute.asked || (isShown(seen.value) && !holdsPlanned(attribute, seen))) suspects.add(attribute);
      else if (is(seen.value, "absent")) missing.set(attribute, undefined);
    }

    const explained = this.trace(suspects, takenBy(places));
    for (const [attribute, observed] of nowhere)
      if (observed && attribute.asked) explained.push([attribute, this.traceOf(attribute, observed)]);
    const traces: Trace[] = [];
    for (const [attribute, trace] of explained) {
      const isOpen = !attribute.complaint && !nowhere.has(attribute);
      if (isOpen && is(trace.returned.value, "absent") && typeof attribute.path.at(-1) === "string")
        missing.set(attribute, withoutMessages(trace));
      if (!attribute.complaint && (confirms(attribute, trace.returned) || isConfirmedByAbsence(attribute, trace)))
        confirm(attribute, trace.returned);
      else traces.push(trace);
    }
    siblings.routes.missed(missing, responses);
    const confirmed = [...places.keys()].flatMap(({ asked, path }) => (asked ? [path] : []));
    const every = (): Trace[] => this.trace(new Set(this.attributes), new Map()).map(([, trace]) => trace);
    return { traces, confirmed, every };
  }

  private isScreened({ complaint, asked, planned }: Attribute): boolean {
    return !complaint && isShown(planned) && (asked || planned === false || !isEmpty(planned));
  }

  /** A new object's name, project or region comes back whatever became of its settings. */
  private addressesObject({ planned, prior, complaint }: Attribute): boolean {
    if (typeof planned !== "string" || complaint || (isShown(prior) && !isEmpty(prior))) return false;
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

  private trace(attributes: ReadonlySet<Attribute>, taken: ReadonlyMap<string, string>): [Attribute, Trace][] {
    const { operation, subject, siblings } = this;
    if (!attributes.size) return [];
    const isSought = (attribute: Attribute): boolean =>
      attribute.complaint ? !isNoise(attribute) : this.isWhole && !is(attribute.planned, "sensitive");
    const wanted = new Set([...attributes].filter(isSought));
    const observe = explain(this.calls, this.refresh, wanted, { taken });
    let inSiblings: Finder[] | undefined;
    const witnessOf = (attribute: Attribute): Exchange | undefined => {
      inSiblings ??= siblings
        .others(operation)
        .map(({ exchanges }) => new Finder(new Calls(exchanges, { ...subject, identity: new Set() }), wanted));
      return inSiblings.map((finder) => finder.sent(attribute)).find(({ sure, value }) => sure && isShown(value))
        ?.exchange;
    };
    return [...attributes].map((attribute) => {
      const trace = this.traceOf(attribute, wanted.has(attribute) ? observe(attribute) : UNOBSERVED);
      const isUnsent = trace.sent.reason === "no-write" || (attribute.complaint && is(trace.sent.value, "absent"));
      if (isUnsent && wanted.has(attribute)) trace.witness = witnessOf(attribute);
      return [attribute, trace];
    });
  }

  private traceOf(attribute: Attribute, observed: Observed): Trace {
    const { operation } = this;
    const { path, shape, asked, prior, planned, complaint } = attribute;
    const problem = complaint?.problem;
    const isInPlan = !isNoise(attribute) && !is(valueAt(operation.change?.planned ?? UNLOGGED, path), "unlogged");
    const isUnwritten = this.wroteNothing && (!complaint || operation.exchanges.length > 0);
    const mayBeElsewhere =
      (operation.ambiguous || (operation.inferred && !observed.sent.reason)) && is(observed.sent.value, "absent");
    return {
      path,
      shape,
      asked,
      prior,
      planned,
      plannedAt: problem && !isInPlan ? problem.at : plannedLine(operation, path),
      before: observed.before,
      sent: isUnwritten ? NOT_WRITTEN : mayBeElsewhere ? NOT_SEEN : observed.sent,
      returned: observed.returned,
      stored: problem ? attribute.stored : valueAt(operation.stored?.value ?? UNLOGGED, path),
      storedAt: problem?.at ?? operation.stored?.at,
      problem,
      fatal: complaint?.fatal ?? false,
      readBack: this.calls.readsAfter().length > 0,
      witness: undefined,
      named: observed.named,
    };
  }
}
