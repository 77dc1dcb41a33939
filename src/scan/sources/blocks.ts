import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../ingest/body/json.js";
import type { Position } from "../../model/position.js";
import { literalPattern } from "../../model/text.js";
import { objectOf, stringOf } from "../../model/value.js";

const CONFIGURATION_FILE = /^[^.].*\.(?:tf|tofu)(?:\.json)?$/;
const OVERRIDE_FILE = /(?:^|_)override\./;
/** A string, which stays, or a comment or here-document, whose text may look like a block. */
const NOT_CODE =
  /("[^"\\\n]*(?:\\.[^"\\\n]*)*")|(?:#|\/\/).*|\/\*[\s\S]*?\*\/|<<-?([\w-]+)\r?\n[\s\S]*?^[ \t]*\2\r?$/gm;
const TOKEN =
  /^[ \t\ufeff]*(resource|data|ephemeral|module|terraform)((?:[ \t]+"?[^\s"{=]+"?){0,2})[ \t]*\{|\bsource[ \t]*=[ \t]*"([^"\n]*)"|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}\n]/gm;

/** A top-level block of the configuration. */
export interface Block extends Position {
  /** For a module's call, where the module is. */
  source?: string;
}

/** Blocks by their names in an address: `aws_vpc.main`, `data.aws_vpc.main`, `module.network`. */
export type Blocks = Map<string, Block>;

function nameOf(kind: string, labels: readonly string[]): string {
  return (kind === "resource" ? labels : [kind, ...labels]).join(".");
}

function hclBlocks(file: string, text: string): [string, Block][] {
  const code = text.replace(NOT_CODE, (whole, string?: string) => string ?? whole.replace(/[^\n]/g, ""));
  const blocks: [string, Block][] = [];
  let [line, depth] = [1, 0];
  let open: Block | undefined;
  for (const [token, kind, labels = "", source] of code.matchAll(TOKEN)) {
    if (token === "\n") line++;
    else if (token === "}") depth = Math.max(0, depth - 1);
    else if (source !== undefined && open && depth === 1) open.source = source;
    else if ((kind || token === "{") && depth++ === 0) {
      open = { file, line };
      if (kind) blocks.push([nameOf(kind, labels.match(/[^\s"]+/g) ?? []), open]);
    }
  }
  return blocks;
}

function jsonBlocks(file: string, text: string): [string, Block][] {
  const json = objectOf(parseJson(text.replace(/^\ufeff/, "")).json);
  const entry = (kind: string, labels: string[], source?: string): [string, Block] => {
    let at = 0;
    for (const key of [kind, ...labels])
      at += Math.max(0, text.slice(at).search(new RegExp(`"${literalPattern(key)}"\\s*:\\s*[{[]`))) + 1;
    return [nameOf(kind, labels), { file, line: text.slice(0, at).split("\n").length, source }];
  };
  const resources = ["resource", "data", "ephemeral"].flatMap((kind) =>
    Object.entries(objectOf(json[kind])).flatMap(([type, named]) =>
      Object.keys(objectOf(named)).map((name) => entry(kind, [type, name])),
    ),
  );
  const calls = Object.entries(objectOf(json.module));
  return [...resources, ...calls.map(([name, call]) => entry("module", [name], stringOf(objectOf(call).source)))];
}

/** A place in the configuration is a convenience, so what cannot be read is taken to hold none. */
export function orNothing<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function blocksInFile(file: string): [name: string, block: Block][] {
  return orNothing(() => (file.endsWith(".json") ? jsonBlocks : hclBlocks)(file, readFileSync(file, "utf8")));
}

/** The blocks of the module in a folder. One that an override file amends is where it was first declared. */
export function blocksIn(folder: string): Blocks {
  const files = orNothing(() => readdirSync(folder)).filter((name) => CONFIGURATION_FILE.test(name));
  const declaring = files.filter((name) => !OVERRIDE_FILE.test(name)).sort();
  return new Map(declaring.flatMap((name) => blocksInFile(join(folder, name))));
}
