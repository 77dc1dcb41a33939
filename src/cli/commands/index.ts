import { addDiffCommand } from "./diff.js";
import { addExplainCommand } from "./explain.js";
import { addHttpCommand } from "./http.js";
import { addRedactCommand } from "./redact.js";
import { addRunCommand } from "./run.js";
import { addScanCommand } from "./scan.js";
import { addStatsCommand } from "./stats.js";
import { addTuiCommand } from "./tui.js";

export const COMMAND_REGISTRARS = [
  addScanCommand,
  addRunCommand,
  addTuiCommand,
  addDiffCommand,
  addStatsCommand,
  addHttpCommand,
  addRedactCommand,
  addExplainCommand,
];
