// With no plan, what a write holds stands in for it, and is compared with the read after it.
import { parseBody } from "../api/body/document.js";
import { patchedPart } from "../api/conventions/json-patch.js";
import { isRemoval } from "../api/conventions/removal.js";
import { covers, maskOf } from "../api/conventions/update-mask.js";
import { isIdentifying } from "../api/identity.js";
import { isWrite } from "../api/intent.js";
import { type Exchange, provesNothing } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { formatPath, nameOf } from "../model/path.js";
import { type AttributeTrace, NOT_SEEN } from "../model/trace.js";
import { fromJson, hasValue, isEmpty, isJsonObject, type Json, UNLOGGED } from "../model/value.js";
import { wordsOf } from "../model/words.js";
import { type Attribute, Block } from "./attributes.js";
import { OperationCalls } from "./calls.js";
import { Finder, holdsPlanned } from "./finder.js";
import { type Subject, subjectOf } from "./subject.js";

/** The written object is known by what the request calls it, be its resource unknown. */
function subjectOfWrite(operation: Operation, { request }: Exchange, json: Json): Subject {
  const subject = subjectOf(operation, Block.of(fromJson(json), UNLOGGED));
  const nouns = wordsOf(request.call.action ?? "").slice(1);
  const names = [...subject.root.attributes.values()].flatMap(({ name, planned }) =>
    typeof planned === "string" && isIdentifying(name, nouns) ? [planned] : [],
  );
  return {
    ...subject,
    typeWords: new Set([...subject.typeWords, ...nouns]),
    identity: new Set([...subject.identity, ...names]),
  };
}

function traceWrite(operation: Operation, write: Exchange, later: readonly Exchange[]): AttributeTrace[] {
  const document = parseBody(write.request.body);
  const json = patchedPart(document?.json ?? null);
  if (!document?.complete || !isJsonObject(json)) return [];
  const subject = subjectOfWrite(operation, write, json);
  const calls = new OperationCalls(operation.exchanges, subject);
  const mask = maskOf(write.request, json);
  const laterText = later.map(({ request }) => request.body.text.toLowerCase()).join("\n");
  const isFinalValue = ({ name, path, planned }: Attribute): boolean =>
    (planned === false || !isEmpty(planned)) &&
    !laterText.includes(name.toLowerCase()) &&
    (!mask.length || covers(mask, path.filter((step) => typeof step !== "number").map(nameOf)));
  const wanted = new Set(subject.root.all().filter(isFinalValue));
  const finder = new Finder(calls, wanted);
  return [...wanted].flatMap((attribute): AttributeTrace[] => {
    const returned = finder.returned(attribute, write);
    if (!returned.isCertain || !hasValue(returned.value) || holdsPlanned(attribute, returned)) return [];
    const { path, shape, planned } = attribute;
    const sent = { ...NOT_SEEN, value: planned, isCertain: true, exchange: write, field: formatPath(path) };
    const before = finder.read(attribute, calls.readsBefore());
    const wasReadBack = returned.exchange !== write;
    return [
      {
        path,
        shape,
        isSetByPlan: true,
        prior: UNLOGGED,
        planned,
        before,
        sent,
        returned,
        stored: UNLOGGED,
        isFatal: false,
        wasReadBack,
        isNamedInWrite: false,
      },
    ];
  });
}

/** The fields of an operation's writes that a response shows otherwise. `isRewritten` knows of other resources' writes. */
export function traceUnplanned(
  operation: Operation,
  isRewritten: (write: Exchange, read: Exchange) => boolean,
): AttributeTrace[] {
  const { writes } = new OperationCalls(operation.exchanges, subjectOf(operation, new Block()));
  return writes.flatMap((write, index) => {
    if (!isWrite(write.request) || isRemoval(write.request) || !write.response || provesNothing(write)) return [];
    const later = writes.slice(index + 1);
    if (later.some(({ request }) => request.method === "DELETE")) return [];
    return traceWrite(operation, write, later).filter(
      ({ returned }) => !isRewritten(write, returned.exchange ?? write),
    );
  });
}
