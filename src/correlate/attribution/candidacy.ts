import type { Value } from "../../model/value.js";
import type { OpenExchange } from "../open-exchange.js";
import type { Owner, RequestGroup } from "./request-group.js";

/** Attribution's working notes on one open operation. None of them goes into the closed operation. */
export class Candidacy {
  /** For a refresh: the state before it, according to the given plan. */
  prior: Value | undefined;
  /** The last two segments of the object's id if both are names, as `zone-a` and `app` are in `zone-a/app`. */
  parent: { name: string; child: string } | undefined;
  /** The names and keys in the address. They are used when there is no plan, and in the instances of a module. */
  labels: readonly string[] = [];
  /** The groups of requests that the operation may have sent. */
  readonly groups = new Set<RequestGroup>();
  /** The owners of writes that may have been made for this operation too, as a batch is. */
  readonly writers = new Set<Owner>();
  /** The latest listing of objects that the operation may have asked for. */
  listing: OpenExchange | undefined;
  /** The line on which the provider announced that it would write this resource, or 0. */
  announcedAt = 0;
}
