import { parseBody } from "../../api/body/document.js";
import { patchedPart } from "../../api/conventions/json-patch.js";
import { forEachPrimitive } from "../../api/leaves.js";
import type { Request } from "../../model/exchange.js";
import { detach, lastSegment } from "../../model/text.js";
import { stemOf } from "../../model/words.js";
import { objectNamesOf, segmentsOf } from "../attribution/tokens.js";

/** Only a body's first fields are compared. */
const MAX_FIELDS = 200;

/** What a request shows about the object that its response must be about. */
export interface RequestSubject {
  /** The method and the path, with `*` for each id. Requests of one kind get responses of one shape. */
  kind: string;
  /** The last step of the path, unless the request is a POST, whose path names a collection or an action. */
  last: string | undefined;
  /** The step before that one, or the last step of a POST. */
  collection: string;
  /** The ids in the path and the query. */
  ids: string[];
  /** The names that its body gives the object. */
  names: string[];
  /** Each field of the body, as the stem of its name and its value. A null is empty. */
  fields: [stem: string, value: string][];
}

/** Whether a step of a path is an id or a name with a number, and no version or region such as `v1beta1`. */
export function looksLikeId(step: string): boolean {
  return (
    /\d/.test(step) && !/^v\d+(?:[a-z]+\d*)?$|^[a-z]{1,10}\d[a-z]{0,8}$|^[a-z]+-[a-z]+-?\d(?:-?[a-z])?$/.test(step)
  );
}

const subjects = new WeakMap<Request, RequestSubject>();

export function requestSubjectOf(request: Request): RequestSubject {
  let subject = subjects.get(request);
  if (subject) return subject;
  const { method, path, query, call } = request;
  const steps = segmentsOf(path).map(detach);
  const fields: RequestSubject["fields"] = [];
  const add = (leaf: unknown, name: string): void => {
    if (fields.length < MAX_FIELDS) fields.push([stemOf(name), String(leaf ?? "")]);
  };
  const parameters = /id|name|%/i.test(query) ? [...new URLSearchParams(query)] : [];
  const inQuery = parameters.flatMap(([name, value]) => (/(?:id|name)$/i.test(name) ? value : []));
  forEachPrimitive(patchedPart(parseBody(request.body)?.json ?? null), add);
  // Every object of a project repeats the project's name, so that name identifies none of them, even if it has a digit.
  const isProject = (step: string, at: number): boolean =>
    steps[at - 1] === "projects" && /^[a-z][a-z\d-]{3,29}$/.test(step);
  const isName = (step: string, at: number): boolean =>
    looksLikeId(step) ||
    isProject(step, at) ||
    (method !== "POST" && at === steps.length - 1 && /[a-z]{3}s$/.test(steps[at - 1] ?? ""));
  subject = {
    kind: `${method} ${call.action ?? ""} ${steps.map((step, at) => (isName(step, at) ? "*" : step)).join("/")}`,
    last: method === "POST" ? undefined : steps.at(-1),
    collection: steps.at(method === "POST" ? -1 : -2) ?? "",
    ids: [...steps.filter((step, at) => looksLikeId(step) && !isProject(step, at)), ...inQuery],
    names: request.body.text ? objectNamesOf(request).map(lastSegment) : [],
    fields,
  };
  subjects.set(request, subject);
  return subject;
}
