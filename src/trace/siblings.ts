import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { Routes } from "./routes.js";

/** The first changes of one type that wrote something, and where their attributes were found. */
export class Siblings {
  readonly routes = new Routes();
  readonly changes = new Set<Operation>();

  add(operation: Operation): void {
    if (this.changes.size < LIMITS.siblings) this.changes.add(operation);
  }

  others(operation: Operation): Operation[] {
    return [...this.changes].filter((other) => other !== operation);
  }
}
