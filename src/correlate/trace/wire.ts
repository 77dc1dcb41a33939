import { parseBody } from "../../ingest/body/document.js";
import { parseForm } from "../../ingest/body/form.js";
import { equivalent, isDistinctive } from "../../model/equivalence.js";
import { type Body, type Exchange, hasFailed, isWrite, sameRequest } from "../../model/exchange.js";
import { containsWhole, urlDecoded } from "../../model/text.js";
import { Fit, type Observation } from "../../model/trace.js";
import { ABSENT, is, isPrimitive, isShown, type Json, UNLOGGED } from "../../model/value.js";
import { patchedPart } from "../conventions/json-patch.js";
import { isPoll, operationIn } from "../conventions/long-running.js";
import { isRemoval } from "../conventions/removal.js";
import { isOutsideMask } from "../conventions/update-mask.js";
import { type Field, namesOf, pathOf, resourceIn } from "./fields.js";
import { locate } from "./locate.js";
import type { Located, Wanted } from "./scope.js";
import type { Subject } from "./subject.js";

export const NOT_SEEN: Observation = { value: UNLOGGED, fit: Fit.none };

interface Tree {
  json: Json;
  resource?: Field;
  complete: boolean;
}

/** What has been worked out about a response, for the next attribute to use. */
interface Reading {
  /** It is an error, or a long-running operation's receipt. */
  isNoObject: boolean;
  tree: Tree | undefined;
  isAboutSubject: boolean | undefined;
}

function observationOf({ value, fit, field, place, inverted }: Located, exchange: Exchange): Observation {
  return { value, fit, exchange, field: field && !is(value, "absent") ? pathOf(field) : undefined, place, inverted };
}

/** One operation's requests and responses, read for what they say of an attribute. */
export class Wire {
  /** Writes that were not refused, in order. */
  readonly writes: Exchange[];
  private readonly trees = new Map<Body | string, Tree | undefined>();
  private readonly readings = new Map<Exchange, Reading>();
  private readonly readsFrom = new Map<number, Exchange[]>();

  constructor(
    private readonly exchanges: readonly Exchange[],
    readonly subject: Subject,
  ) {
    this.writes = exchanges.filter(
      (exchange) => isWrite(exchange.request) && !(hasFailed(exchange) && exchange.pairing !== "guessed"),
    );
  }

  /** Whether the object was read again after the last write. */
  get readBack(): boolean {
    return this.readsAfter(this.writes.at(-1)).length > 0;
  }

  /** Whether a response after the last write holds this text anywhere. */
  returns(text: string): boolean {
    const last = this.writes.at(-1);
    const reads = this.readsAfter(last);
    const holds = ({ response }: Exchange): boolean => containsWhole(response?.body.text ?? "", text);
    return reads.length || !last ? reads.some(holds) : holds(last);
  }

  /** Whether a write holds this text anywhere. */
  mentions(text: string): boolean {
    return this.writes.some(({ request }) =>
      containsWhole(`${urlDecoded(request.path)} ${urlDecoded(request.body.text.replaceAll("+", " "))}`, text),
    );
  }

  /** The attribute in the last write that carries it. */
  sent(wanted: Wanted): Observation {
    const setting = this.writes.filter(({ request }) => !isRemoval(request));
    const last = setting.at(-1) ?? this.writes.at(-1);
    if (!last) return NOT_SEEN;
    let best: Observation | undefined;
    let unreadable: Exchange | undefined;
    for (const exchange of setting) {
      const { request } = exchange;
      const body = this.treeOf(request.body);
      if (request.body.state !== "whole" ? !body?.complete : request.body.text && !(body?.complete && body.resource))
        unreadable = exchange;
      for (const tree of [request.query ? this.queryTree(request.query) : undefined, body]) {
        const located = tree?.resource && locate(tree.resource, wanted, this.subject);
        if (!tree || !located || is(located.value, "absent")) continue;
        if (!isShown(located.value)) unreadable = exchange;
        else if (located.fit >= (best?.fit ?? Fit.none)) {
          best = observationOf(located, exchange);
          if (located.field && tree === body && isOutsideMask(request, tree.json, namesOf(located.field)))
            best = { ...best, value: ABSENT, reason: "outside-mask" };
        }
      }
    }
    if (best) return best;
    if (unreadable) return { ...NOT_SEEN, exchange: unreadable, reason: "unreadable" };
    // A value may travel in the path or a header, or inside another value, where no field shows it.
    const [planned = UNLOGGED] = wanted.values;
    const rare = (is(planned, "list") ? planned.items : [planned]).filter(isDistinctive).map(String);
    const carrier = setting.find(({ request }) => {
      const text = `${urlDecoded(request.path)} ${request.headers.flat().join(" ")} ${urlDecoded(request.body.text)}`;
      return rare.length > 0 && rare.every((value) => containsWhole(text, value));
    });
    return carrier ? { ...NOT_SEEN, exchange: carrier } : { value: ABSENT, fit: Fit.near, exchange: last };
  }

  /** The attribute in the last read after `write`, or in the write's own response if nothing was read. */
  returned(wanted: Wanted, write = this.writes.at(-1)): Observation {
    const reads = this.readsAfter(write);
    const found = this.observe(reads, wanted);
    if (reads.length || !write || !this.echoesResult(write)) return found;
    const echo = this.observe([write], wanted);
    // A write's response need not hold the object at all.
    return isShown(echo.value) || (echo.fit === Fit.exact && wanted.path.length > 1) ? echo : NOT_SEEN;
  }

  /** The attribute in the last read before the first write. */
  before(wanted: Wanted): Observation {
    const [first] = this.writes;
    const earlier = this.exchanges.slice(0, first ? this.exchanges.indexOf(first) : undefined);
    return this.observe(earlier.filter((exchange) => !isWrite(exchange.request)).reverse(), wanted);
  }

  /** A write's response may be from before the change was made, or hold only the part that was written. */
  private echoesResult(write: Exchange): boolean {
    const { request, response } = write;
    if (!response || response.status === 202 || isRemoval(request) || this.exchanges.some(isPoll)) return false;
    const names = [...this.subject.identity];
    return request.method !== "POST" || !names.length || names.some((name) => containsWhole(response.body.text, name));
  }

  /** The newest read of each kind, newest first. */
  private readsAfter(write: Exchange | undefined): Exchange[] {
    const from = write ? this.exchanges.indexOf(write) + 1 : 0;
    let reads = this.readsFrom.get(from);
    if (!reads) {
      reads = [];
      for (const exchange of this.exchanges.slice(from).reverse()) {
        const { request } = exchange;
        if (!isWrite(request) && !isPoll(exchange) && !reads.some((newer) => sameRequest(newer.request, request)))
          reads.push(exchange);
      }
      this.readsFrom.set(from, reads);
    }
    return reads;
  }

  private observe(reads: readonly Exchange[], wanted: Wanted): Observation {
    const planned = wanted.values[0] === undefined ? UNLOGGED : wanted.values[0];
    let best: Observation | undefined;
    let absent: Observation | undefined;
    let unreadable: Exchange | undefined;
    for (const exchange of reads) {
      const reading = this.readingOf(exchange);
      if (reading.isNoObject) continue;
      const { tree } = reading;
      const located = tree?.resource && locate(tree.resource, wanted, this.subject);
      // A body that is cut short may have lost elements of any list.
      const isInList = wanted.path.some((step) => typeof step === "number");
      if (located && !tree.complete && (isInList || !isPrimitive(located.value))) unreadable ??= exchange;
      else if (located && isShown(located.value)) {
        reading.isAboutSubject ??= this.isAboutSubject(exchange);
        const seen = observationOf(reading.isAboutSubject ? located : { ...located, fit: Fit.loose }, exchange);
        const agrees = !wanted.blocks && seen.fit >= Fit.near && equivalent(planned, seen.value);
        if (agrees) return seen;
        if (seen.fit > (best?.fit ?? Fit.none)) best = seen;
      } else if (located && tree.complete && is(located.value, "absent")) {
        if (located.fit > (absent?.fit ?? Fit.none)) absent = observationOf(located, exchange);
      } else unreadable ??= exchange;
    }
    if (best) return best;
    return unreadable ? { ...NOT_SEEN, exchange: unreadable, reason: "unreadable" } : (absent ?? NOT_SEEN);
  }

  /** A provider also reads other objects, such as the parent, whose fields have the same names. */
  private isAboutSubject({ request, response }: Exchange): boolean {
    if (request.call.action || !this.writes.length) return true;
    const own = request.path.replace(/\/$/, "");
    const related = this.writes.some((write) => {
      const written = write.request.path.replace(/:[a-zA-Z]+$|\/$/, "");
      const parent = written.slice(0, written.lastIndexOf("/"));
      return (
        own.startsWith(written) ||
        (write.request.method === "POST" && /[A-Z]/.test(written.slice(parent.length)) && own.startsWith(parent))
      );
    });
    return (
      related ||
      [...this.subject.identity].some(
        (name) => own.endsWith(`/${name}`) || containsWhole(response?.body.text ?? "", name),
      )
    );
  }

  private readingOf(exchange: Exchange): Reading {
    let reading = this.readings.get(exchange);
    if (!reading) {
      const response = exchange.pairing === "guessed" ? undefined : exchange.response;
      const isNoObject = response !== undefined && (hasFailed(exchange) || operationIn(response) !== undefined);
      const tree = response && !isNoObject ? this.treeOf(response.body) : undefined;
      reading = { isNoObject, tree, isAboutSubject: undefined };
      this.readings.set(exchange, reading);
    }
    return reading;
  }

  private treeOf(body: Body): Tree | undefined {
    if (!this.trees.has(body)) {
      const document = parseBody(body);
      this.trees.set(body, document && this.tree(patchedPart(document.json), document.complete));
    }
    return this.trees.get(body);
  }

  private queryTree(query: string): Tree | undefined {
    if (!this.trees.has(query))
      this.trees.set(
        query,
        this.tree(parseForm(query.replace(/(?:^|&)(?:api-version|alt|prettyPrint|update_?[mM]ask)=[^&]*/g, "")), true),
      );
    return this.trees.get(query);
  }

  private tree(json: Json, complete: boolean): Tree {
    return { json, resource: resourceIn(json, this.subject), complete };
  }
}
