import type { Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { requestSubjectOf } from "./request-subject.js";
import type { ResponseFacts } from "./response-facts.js";

/** Responses of one kind share at least this much of the smaller one's keys. */
const LEAST_OVERLAP = 0.6;

/** The keys at the top of a successful response. A list, an empty body and XML each have one key that stands for them. */
function topKeysOf({ top, isSuccess, response: { body } }: ResponseFacts): string[] {
  if (!isSuccess || body.state !== "whole") return [];
  return body.text.startsWith("{") ? Object.keys(top) : [body.text.charAt(0).replace(/[^[<]/, "text")];
}

/** The shapes that a run's responses have had, for each kind of request. The table starts afresh when it is full. */
export class ResponseShapes {
  private readonly keys = new Map<string, Set<string>>();

  add(request: Request, facts: ResponseFacts): void {
    if (this.keys.size > LIMITS.openRequests) this.keys.clear();
    const { kind } = requestSubjectOf(request);
    const keys = this.keys.get(kind) ?? new Set();
    for (const key of topKeysOf(facts)) if (keys.size < LIMITS.fields) keys.add(key);
    this.keys.set(kind, keys);
  }

  /** Whether requests of this kind have had responses, and those were unlike this one. */
  rulesOut(request: Request, facts: ResponseFacts): boolean {
    const known = this.keys.get(requestSubjectOf(request).kind);
    const shape = topKeysOf(facts);
    if (!known?.size || !shape.length) return false;
    return shape.filter((key) => known.has(key)).length < LEAST_OVERLAP * Math.min(shape.length, known.size);
  }
}
