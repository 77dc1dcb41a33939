export { holdsWarnedField } from "./tracer.js";
