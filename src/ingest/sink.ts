import type { Emit } from "../model/event.js";
import type { SecretFinder } from "./secrets/finder.js";

/** Where every reader sends the events and secrets that it finds. */
export interface Sink {
  emit: Emit;
  secrets: SecretFinder;
}
