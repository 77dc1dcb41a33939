export type { Observer, RunSummary } from "./observer.js";
