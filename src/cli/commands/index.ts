import { addExplainCommand } from "./explain.js";
import { addHttpCommand } from "./http.js";

export const COMMANDS = [addHttpCommand, addExplainCommand];
