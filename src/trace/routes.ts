// A cache of field paths for one resource type. A value is first looked up where the previous resource had it. A route
// can confirm a value, or repeat that it has no field while the responses have no new keys. Everything else is searched
// in full.

import { parseBody } from "../api/body/document.js";
import { pairIn, pairsAsMap } from "../api/conventions/pairs.js";
import { someKey } from "../api/leaves.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import { formatPath } from "../model/path.js";
import { identical, is, isJsonObject, isPrimitive, type Json, type Value } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import type { WireValues } from "./explain.js";
import type { Field } from "./fields.js";
import type { FoundValue } from "./finder.js";

/** The cache is cleared at this size, which costs only time. */
const MAX_ROUTES = 2_000;

type RouteStep = string | number;

interface Route {
  kind: string;
  steps: RouteStep[];
  /**
   * How many of the steps lead to the resource. A list among those must have one element, or the route may reach
   * another resource.
   */
  outer: number;
  place: string;
  /**
   * The innermost list element on the route. All its attributes must be confirmed together, or it may be another
   * element.
   */
  element: string;
  /** The planned value and the field's value that confirmed it, which may be spelled differently. */
  spelling?: [planned: Value, wire: Json];
}

/** Records that a search found no field for an attribute with this planned value. */
interface NoField {
  planned: Value;
  onWire: WireValues | undefined;
}

/** A key that is equal for reads that differ only in the names in their paths. */
function callKindOf({ request: { call, path, method } }: Exchange): string {
  return call.action ?? `${method} ${path.split("/").length}`;
}

function stepsTo({ parent, index, name }: Field): RouteStep[] {
  return parent ? [...stepsTo(parent), index ?? name] : [];
}

function memberAt(json: Json | undefined, step: RouteStep, isInBlock: boolean): Json | undefined {
  if (typeof step === "number") return Array.isArray(json) && (isInBlock || json.length === 1) ? json[step] : undefined;
  if (Array.isArray(json)) return pairsAsMap(json)?.[step];
  if (!isJsonObject(json)) return undefined;
  return Object.hasOwn(json, step) ? json[step] : pairIn(json)?.name === step ? pairIn(json)?.value : undefined;
}

function holds(wire: Json | undefined, planned: Value): boolean {
  if (isPrimitive(planned)) return wire !== undefined && isPrimitive(wire) && String(wire) === String(planned);
  if (!is(planned, "list") || planned.partial || !Array.isArray(wire) || wire.length !== planned.items.length)
    return false;
  const items = new Set<Value | Json>(wire);
  return planned.items.every((item) => items.has(item));
}

function documentsOf(responses: readonly Exchange[]): [kind: string, json: Json][] | undefined {
  const documents: [string, Json][] = [];
  for (const exchange of responses) {
    if (hasFailed(exchange)) continue;
    const { text, state } = exchange.response?.body ?? {};
    if (text === "" && state === "whole") continue;
    const document = exchange.response && exchange.isReliable ? parseBody(exchange.response.body) : undefined;
    if (!document?.complete) return undefined;
    documents.push([callKindOf(exchange), document.json]);
  }
  return documents;
}

/** What the routes say of one resource's attributes. */
export interface Screening {
  /** The confirmed attributes, each with the place of its field. */
  confirmed: Map<Attribute, string>;
  /** The attributes known to have no field, each with the values that the full search gave for an earlier resource. */
  withoutField: Map<Attribute, WireValues | undefined>;
}

export class Routes {
  private readonly routes = new Map<string, Route | NoField>();
  private readonly keys = new Set<string>();

  /** Looks up attributes in `responses`, which are the last ones after the last write. */
  screen(attributes: Iterable<Attribute>, responses: readonly Exchange[]): Screening {
    const screening: Screening = { confirmed: new Map(), withoutField: new Map() };
    const documents = this.routes.size ? documentsOf(responses) : undefined;
    if (!documents?.length) return screening;
    // A HEAD response has its values in headers, which `keys` does not cover.
    const isFamiliar =
      !responses.some(({ request }) => request.method === "HEAD") &&
      !documents.some(([, json]) => someKey(json, (key) => !this.keys.has(key)));
    const elements = new Map<Attribute, string>();
    const doubted = new Set<string>();
    for (const attribute of attributes) {
      const { planned, path } = attribute;
      const route = this.routes.get(formatPath(path));
      if (!route) continue;
      if (!("steps" in route)) {
        if (isFamiliar && identical(planned, route.planned)) screening.withoutField.set(attribute, route.onWire);
        continue;
      }
      const isInBlock = path.some(Number.isInteger);
      const isThere = ([kind, json]: [string, Json]): boolean => {
        if (kind !== route.kind) return false;
        const wire = route.steps.reduce<Json | undefined>(
          (outer, step, at) => memberAt(outer, step, isInBlock && at >= route.outer),
          json,
        );
        return holds(wire, planned) || (route.spelling?.[0] === planned && route.spelling[1] === wire);
      };
      if (documents.some(isThere)) screening.confirmed.set(attribute, route.place);
      else doubted.add(route.element);
      if (route.element) elements.set(attribute, route.element);
    }
    for (const [attribute, element] of elements) if (doubted.has(element)) screening.confirmed.delete(attribute);
    return screening;
  }

  /** Records where the search confirmed an attribute. `resource` is the part of the body that is the resource. */
  found(
    { path, planned, shape }: Attribute,
    { source, exchange, place }: FoundValue,
    resource: Field | undefined,
  ): void {
    if (!source || !exchange || place === undefined || shape === "blocks" || !resource) return;
    const steps = stepsTo(source);
    const element = steps.slice(0, steps.findLastIndex(Number.isInteger) + 1).join();
    const spelling: Route["spelling"] =
      isPrimitive(planned) && isPrimitive(source.json) ? [planned, source.json] : undefined;
    this.add(path, { kind: callKindOf(exchange), steps, outer: stepsTo(resource).length, place, element, spelling });
  }

  /** Records that the search found no field for these attributes in these responses. */
  missed(missing: ReadonlyMap<Attribute, WireValues | undefined>, responses: readonly Exchange[]): void {
    const documents = missing.size ? documentsOf(responses) : undefined;
    if (!documents?.length || this.keys.size > MAX_ROUTES) return;
    const { size } = this.keys;
    for (const [, json] of documents) someKey(json, (key) => this.keys.add(key) && false);
    // A new key may be the field of an attribute that had none before.
    if (this.keys.size > size) for (const [key, route] of this.routes) if (!("steps" in route)) this.routes.delete(key);
    for (const [{ path, planned }, onWire] of missing) this.add(path, { planned, onWire });
  }

  private add(path: Attribute["path"], route: Route | NoField): void {
    if (this.routes.size >= MAX_ROUTES) this.routes.clear();
    this.routes.set(formatPath(path), route);
  }
}
