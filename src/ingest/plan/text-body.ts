import { LIMITS } from "../../model/limits.js";
import { formatPath, type Path, type Step } from "../../model/path.js";
import {
  ABSENT,
  is,
  type ListValue,
  numberFrom,
  type ObjectValue,
  stringify,
  toJson,
  UNKNOWN,
  UNLOGGED,
  type Value,
} from "../../model/value.js";
import { closingQuote, unescapeGo } from "../terraform/scanner.js";

/** A value on both sides of the change. `absent` is the side that an added or removed value is not on. */
type Change = [prior: Value, planned: Value];

/** An open bracket, or an open heredoc. */
interface Frame {
  shape: "object" | "block" | "list" | "encoded" | "heredoc";
  marker: string;
  /** Where it goes in its parent; none in a list. */
  step?: string | { key: string };
  path: Path;
  members: { step?: string | { key: string }; change: Change; isBlock: boolean }[];
  /** How many planned elements it has so far; for blocks, under each name. */
  counts: Map<string, number>;
  hidesValues: boolean;
  hidesBlocks: boolean;
  /** A heredoc's lines. */
  text: string[];
}

const MARKED = /^\s*(?:([-+~!]|-\/\+|\+\/-) +)?(.*)$/;
const BARE_KEY = /^([\w.:/@-]+) *= /;
const BLOCK = /^([\w-]+)(?: "(?:[^"\\]|\\.){0,500}")? (\{\}?|\(known after apply\))$/;
const FORCES = " # forces replacement";
const SENSITIVE: Value = { kind: "sensitive", value: UNLOGGED };
const WORDS = new Map<string, Value>([
  ["null", null],
  ["true", true],
  ["false", false],
  ["(known after apply)", UNKNOWN],
  ["(sensitive value)", SENSITIVE],
  ["(sensitive)", SENSITIVE],
  ["(write-only attribute)", UNLOGGED],
  ["[]", { kind: "list", items: [] }],
  ["{}", { kind: "object", entries: new Map() }],
  ["jsonencode({})", "{}"],
  ["jsonencode([])", "[]"],
]);
const OPENERS = new Map<string, Frame["shape"]>([
  ["{", "object"],
  ["[", "list"],
  ["jsonencode(", "encoded"],
  ["<<-EOT", "heredoc"],
  ["<<~EOT", "heredoc"],
]);

function scalarOf(text: string): Value | undefined {
  if (text.startsWith('"')) {
    const whole = closingQuote(text, 0) === text.length - 1;
    return whole ? unescapeGo(text.slice(1, -1)).replaceAll("$${", "${").replaceAll("%%{", "%{") : undefined;
  }
  return /^-?\d[\d.e+-]*$/.test(text) ? numberFrom(text) : WORDS.get(text);
}

function sides(marker: string, value: Value, replacement?: Value): Change {
  if (replacement !== undefined) return [value, replacement];
  return [marker === "+" ? ABSENT : value, marker === "-" ? ABSENT : value];
}

function changeOf(marker: string, text: string): Change | undefined {
  const arrow = text.indexOf(" -> ", text.startsWith('"') ? Math.max(0, closingQuote(text, 0)) : 0);
  const value = scalarOf(arrow < 0 ? text : text.slice(0, arrow));
  const replacement = arrow < 0 ? undefined : scalarOf(text.slice(arrow + 4));
  if (value === undefined || (arrow >= 0 && replacement === undefined)) return undefined;
  return sides(marker, value, replacement);
}

/** Only a changed heredoc has markers, two columns left of its text; in any other a leading dash is the text's own. */
function heredocSide({ text, marker }: Frame, without: string): string {
  const indent = text.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), 1000);
  const isMarked =
    marker === "~" && text.some((line) => line.startsWith("+ ", indent) || line.startsWith("- ", indent));
  const kept = isMarked ? text.filter((line) => !line.startsWith(without, indent)) : text;
  return kept.map((line) => line.slice(isMarked ? indent + 2 : indent)).join("\n");
}

function sideOf(frame: Frame, side: 0 | 1): Value {
  const members = frame.members.filter(({ change, isBlock }) => isBlock || change[side] !== ABSENT);
  if (frame.shape === "heredoc") return frame.hidesValues ? UNLOGGED : heredocSide(frame, side ? "- " : "+ ");
  if (frame.shape === "encoded") {
    const json = toJson(members[0]?.change[side] ?? UNLOGGED);
    return json === undefined ? UNLOGGED : stringify(json);
  }
  if (frame.shape === "list") {
    return { kind: "list", items: members.map(({ change }) => change[side]), partial: frame.hidesValues };
  }
  const object: ObjectValue = { kind: "object", entries: new Map(), partial: frame.hidesValues || frame.hidesBlocks };
  for (const { step = "", change, isBlock } of members) {
    const key = typeof step === "string" ? step : step.key;
    if (typeof step !== "string") object.map = true;
    if (!isBlock) object.entries.set(key, change[side]);
    else {
      const earlier = object.entries.get(key) ?? ABSENT;
      const list: ListValue = is(earlier, "list") ? earlier : { kind: "list", items: [], partial: frame.hidesBlocks };
      if (change[side] !== ABSENT) list.items.push(change[side]);
      object.entries.set(key, list);
    }
  }
  return object;
}

/** The index that an element has in the planned value. One that is removed takes none. */
function nextIndex({ counts }: Frame, name: string, marker: string): number {
  const index = counts.get(name) ?? 0;
  if (marker !== "-") counts.set(name, index + 1);
  return index;
}

function frameOf(shape: Frame["shape"], marker: string, path: Path, step?: Frame["step"]): Frame {
  return {
    shape,
    marker,
    step,
    path,
    members: [],
    counts: new Map(),
    hidesValues: false,
    hidesBlocks: false,
    text: [],
  };
}

/** Parses the lines inside one `resource "type" "name" {` of a console plan into its prior and planned value. */
export class PlanBody {
  readonly replacePaths: Path[] = [];
  readonly lines = new Map<string, number>();
  /** Set once the closing brace is read. */
  change: Change | undefined;
  private readonly frames: Frame[];

  constructor(marker: string) {
    this.frames = [frameOf("block", marker, [])];
  }

  /** False if the line is not plan text, as when another stream's line falls among it. */
  add(line: string, lineNumber: number): boolean {
    const frame = this.frames.at(-1);
    if (!frame) return false;
    if (frame.shape === "heredoc" && !/^\s*EOT\b/.test(line)) {
      if (/^\s*# \(\d+ unchanged lines? hidden\)/.test(line)) frame.hidesValues = true;
      frame.text.push(line);
      return true;
    }
    const [, sign = "", rest = ""] = MARKED.exec(line) ?? [];
    const marker = sign === "!" ? "~" : sign;
    const forces = rest.endsWith(FORCES) || rest.includes(`${FORCES} `);
    const text = rest.replace(FORCES, "").replace(" # whitespace changes", "").trimEnd().replace(/,$/, "");
    if (text === "") return true;
    if (text.startsWith("#")) {
      if (/unchanged blocks? hidden/.test(text)) frame.hidesBlocks = true;
      else if (/hidden|so its contents will not be displayed/.test(text)) frame.hidesValues = true;
      return true;
    }
    const closer = /^(?:[}\])]|EOT)(?: -> (.+))?$/.exec(text);
    const path = closer ? this.close(closer[1]) : this.member(frame, marker, text);
    if (!path) return false;
    if (forces) this.replacePaths.push(path);
    if (marker && !closer && frame.marker !== "-" && frame.shape !== "list") {
      const key = formatPath(path);
      if (marker !== "-" || !this.lines.has(key)) this.lines.set(key, lineNumber);
    }
    return true;
  }

  private close(replacement: string | undefined): Path | undefined {
    const frame = this.frames.pop();
    if (!frame) return undefined;
    const planned = replacement === undefined ? undefined : scalarOf(replacement);
    const change: Change = [
      frame.marker === "+" ? ABSENT : sideOf(frame, 0),
      planned !== undefined ? planned : frame.marker === "-" ? ABSENT : sideOf(frame, 1),
    ];
    const parent = this.frames.at(-1);
    if (parent) parent.members.push({ step: frame.step, change, isBlock: frame.shape === "block" });
    else this.change = change;
    return frame.path;
  }

  private member(frame: Frame, marker: string, text: string): Path | undefined {
    const [step, valueText] = frame.shape === "list" || frame.shape === "encoded" ? [undefined, text] : keyOf(text);
    const block = step === undefined && frame.shape === "block" ? BLOCK.exec(text) : null;
    const place = (last: Step[]): Path => [...frame.path, ...last];
    if (block?.[1]) {
      const name = block[1];
      const index = nextIndex(frame, name, marker);
      if (block[2] === "{") this.push(frameOf("block", marker, place([name, index]), name));
      else if (block[2] === "{}")
        frame.members.push({ step: name, change: sides(marker, WORDS.get("{}") ?? null), isBlock: true });
      else frame.members.push({ step: name, change: [UNLOGGED, UNKNOWN], isBlock: false });
      return place([name]);
    }
    if (valueText === undefined) return undefined;
    const path = place([step ?? nextIndex(frame, "", marker)]);
    const shape = OPENERS.get(valueText);
    const change = shape ? undefined : changeOf(marker, valueText);
    if (shape) this.push(frameOf(shape, marker, path, step));
    else if (change) frame.members.push({ step, change, isBlock: false });
    else if (step !== undefined) frame.members.push({ step, change: [UNLOGGED, UNLOGGED], isBlock: false });
    else return undefined;
    return path;
  }

  private push(frame: Frame): void {
    if (this.frames.length >= LIMITS.nesting) throw new RangeError("a plan nests too deeply");
    this.frames.push(frame);
  }
}

function keyOf(text: string): [step?: string | { key: string }, value?: string] {
  if (text.startsWith('"')) {
    const end = closingQuote(text, 0);
    const equals = end < 0 ? null : /^ *= /.exec(text.slice(end + 1));
    return equals ? [{ key: unescapeGo(text.slice(1, end)) }, text.slice(end + 1 + equals[0].length)] : [];
  }
  const key = BARE_KEY.exec(text);
  return key ? [key[1], text.slice(key[0].length)] : [];
}
