import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Position } from "../../model/position.js";

const MODULE_FILE_NAME = /^[^.].*\.(?:tf|tofu)(?:\.json)?$/;
const OVERRIDE_FILE = /(?:^|_)override\./;
/**
 * Matches a string, which is kept, or a comment or heredoc, which is removed because its text may look like a block.
 */
const NOT_CODE =
  /("[^"\\\n]*(?:\\.[^"\\\n]*)*")|(?:#|\/\/).*|\/\*[\s\S]*?\*\/|<<-?([\w-]+)\r?\n[\s\S]*?^[ \t]*\2\r?$/gm;
const HCL_STRUCTURE_TOKEN =
  /^[ \t\ufeff]*(resource|data|ephemeral|module|terraform)((?:[ \t]+"?[^\s"{=]+"?){0,2})[ \t]*\{|\bsource[ \t]*=[ \t]*"([^"\n]*)"|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}\n]/gm;

/** A top-level block of the configuration. */
export interface ConfigurationBlock extends Position {
  /** The `source` argument of a module block. */
  source?: string;
}

/** Blocks, keyed by their name in an address: `aws_vpc.main`, `data.aws_vpc.main`, `module.network`. */
export type Blocks = Map<string, ConfigurationBlock>;

function blockNameOf(kind: string, labels: readonly string[]): string {
  return (kind === "resource" ? labels : [kind, ...labels]).join(".");
}

function hclBlocks(file: string, text: string): [string, ConfigurationBlock][] {
  const code = text.replace(NOT_CODE, (whole, string?: string) => string ?? whole.replace(/[^\n]/g, ""));
  const blocks: [string, ConfigurationBlock][] = [];
  let [line, depth] = [1, 0];
  let open: ConfigurationBlock | undefined;
  for (const [token, kind, labels = "", source] of code.matchAll(HCL_STRUCTURE_TOKEN)) {
    if (token === "\n") line++;
    else if (token === "}") depth = Math.max(0, depth - 1);
    else if (source !== undefined && open && depth === 1) open.source = source;
    else if ((kind || token === "{") && depth++ === 0) {
      open = { file, line };
      if (kind) blocks.push([blockNameOf(kind, labels.match(/[^\s"]+/g) ?? []), open]);
    }
  }
  return blocks;
}

/** A key, a string, a bracket or a newline. */
const JSON_STRUCTURE_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(?=(\s*:)?)|[{}[\]\n]/g;
/** The number of labels that each kind of block has. */
const LABELS = new Map(Object.entries({ resource: 2, data: 2, ephemeral: 2, module: 1 }));

function jsonBlocks(file: string, text: string): [string, ConfigurationBlock][] {
  const blocks: [string, ConfigurationBlock][] = [];
  /** For each open bracket, the keys that lead to it. A list may wrap any level, and adds no key. */
  const paths: string[][] = [];
  let line = 1;
  let key: { name: string; line: number } | undefined;
  let open: ConfigurationBlock | undefined;
  for (const [token, string, colon] of text.matchAll(JSON_STRUCTURE_TOKEN)) {
    if (token === "\n") {
      line++;
      continue;
    }
    const path = paths.at(-1) ?? [];
    if (token === "}" || token === "]") paths.pop();
    else if (!string) {
      // Nothing below a block's own attributes matters, so deeper paths are not built.
      const inner = key && path.length < 4 ? [...path, key.name] : path;
      const [kind = "", ...labels] = inner;
      paths.push(inner);
      if (key && labels.length === LABELS.get(kind)) {
        open = { file, line: key.line };
        blocks.push([blockNameOf(kind, labels), open]);
      }
    } else if (open && key?.name === "source" && path.length === 2 && path[0] === "module")
      open.source = String(JSON.parse(string));
    key = string && colon ? { name: String(JSON.parse(string)), line } : undefined;
  }
  return blocks;
}

/** Returns an empty list if reading fails. Source locations are optional, so an unreadable file is not an error. */
export function emptyOnError<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function blocksInFile(file: string): [name: string, block: ConfigurationBlock][] {
  return emptyOnError(() => (file.endsWith(".json") ? jsonBlocks : hclBlocks)(file, readFileSync(file, "utf8")));
}

/**
 * The blocks of the module in a folder. Override files are skipped, so a block is located at its original declaration.
 */
export function blocksIn(folder: string): Blocks {
  const files = emptyOnError(() => readdirSync(folder)).filter((name) => MODULE_FILE_NAME.test(name));
  const declaring = files.filter((name) => !OVERRIDE_FILE.test(name)).sort();
  return new Map(declaring.flatMap((name) => blocksInFile(join(folder, name))));
}
