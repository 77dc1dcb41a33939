import type { Emit } from "../model/event.js";
import type { SecretFinder } from "./secrets/finder.js";

/** Where every reader puts what it finds. */
export interface Sink {
  emit: Emit;
  secrets: SecretFinder;
}
