import { addExplainCommand } from "./explain.js";
import { addHttpCommand } from "./http.js";
import { addRedactCommand } from "./redact.js";

export const COMMANDS = [addHttpCommand, addRedactCommand, addExplainCommand];
