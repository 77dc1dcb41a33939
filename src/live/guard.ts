export { onStopSignal } from "./stop-signals.js";
