import type { OpenOperation } from "../open-operation.js";
import { RequestOwner } from "../request-owner.js";
import type { RequestFacts } from "./request-facts.js";

/** Requests that belong together, by an RPC's id or by the object that they name, but have no resource yet. */
export class RequestGroup extends RequestOwner {
  /**
   * A candidate stays in the list after it closes. It can no longer get the requests, but it may still have sent them.
   */
  constructor(
    readonly facts: RequestFacts,
    readonly candidates: OpenOperation[] = [],
  ) {
    super();
  }

  /** The resource type of the likeliest candidate. */
  get type(): string {
    return this.candidates[0]?.type ?? "";
  }
}

/** What a request can be given to. */
export type Owner = OpenOperation | RequestGroup;
