import { type PrintedShape, shapeKey } from "../../model/configuration.js";
import { LIMITS } from "../../model/limits.js";
import { formatPath, nameOf, type Path, type Step } from "../../model/path.js";
import { detach } from "../../model/text.js";
import {
  ABSENT,
  type ListValue,
  type ObjectValue,
  stringify,
  toJson,
  UNKNOWN,
  UNLOGGED,
  type Value,
} from "../../model/value.js";
import { type ContainerShape, type Key, type Member, type PlanLine, readPlanLine, type Sides } from "./text-line.js";

/** An open bracket, or an open heredoc. */
class PlanFrame {
  readonly members: { key: Key | undefined; change: Sides; isBlock: boolean }[] = [];
  hidesValues = false;
  hidesBlocks = false;
  /** A heredoc's lines. */
  readonly text: string[] = [];
  /** The number of planned elements so far. Blocks are counted per name. */
  private counts: Map<string, number> | undefined;

  /** `key` is this frame's key in its parent, or undefined if the parent is a list. */
  constructor(
    readonly shape: ContainerShape,
    readonly marker: string,
    readonly path: Path,
    readonly key: Key | undefined,
  ) {}

  /** The next element's index in the planned value. A removed element does not use up an index. */
  nextIndex(name: string, marker: string): number {
    this.counts ??= new Map();
    const index = this.counts.get(name) ?? 0;
    if (marker !== "-") this.counts.set(name, index + 1);
    return index;
  }
}

/**
 * The prior or planned text of a heredoc. Only a changed heredoc has `+` and `-` markers, two columns left of its text.
 * In any other heredoc, a leading dash is part of the text.
 */
function heredocSide({ text, marker }: PlanFrame, without: string): string {
  const indent = text.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), 1000);
  const isMarked =
    marker === "~" && text.some((line) => line.startsWith("+ ", indent) || line.startsWith("- ", indent));
  const kept = isMarked ? text.filter((line) => !line.startsWith(without, indent)) : text;
  return kept.map((line) => line.slice(isMarked ? indent + 2 : indent)).join("\n");
}

function objectSide(frame: PlanFrame, side: keyof Sides): ObjectValue {
  const entries = new Map<string, Value>();
  const object: ObjectValue = { kind: "object", entries, partial: frame.hidesValues || frame.hidesBlocks };
  let blocks: Map<string, ListValue> | undefined;
  for (const { key = "", change, isBlock } of frame.members) {
    const value = change[side];
    // If some members are hidden, an added or removed member must be recorded as absent on the other side.
    if (!isBlock && value === ABSENT && !object.partial) continue;
    const name = nameOf(key);
    if (typeof key !== "string") object.map = true;
    if (!isBlock) entries.set(name, value);
    else {
      blocks ??= new Map();
      const list = blocks.get(name) ?? { kind: "list", items: [], partial: frame.hidesBlocks };
      blocks.set(name, list);
      if (value !== ABSENT) list.items.push(value);
      entries.set(name, list);
    }
  }
  return object;
}

function frameSide(frame: PlanFrame, side: keyof Sides): Value {
  const { shape } = frame;
  if (shape === "object" || shape === "block") return objectSide(frame, side);
  if (shape === "heredoc") return frame.hidesValues ? UNLOGGED : heredocSide(frame, side === "prior" ? "+ " : "- ");
  const items = frame.members.map(({ change }) => change[side]).filter((item) => item !== ABSENT);
  if (shape === "list") return { kind: "list", items, partial: frame.hidesValues };
  const json = toJson(items[0] ?? UNLOGGED);
  return json === undefined ? UNLOGGED : stringify(json);
}

/** Parses the lines inside one `resource "type" "name" {` of a console plan into its prior and planned value. */
export class PlanBody {
  readonly replacePaths: Path[] = [];
  readonly respaced: Path[] = [];
  readonly lines = new Map<string, number>();
  readonly shapes = new Map<string, PrintedShape>();
  /** Set once the closing brace is read. */
  change: Sides | undefined;
  private readonly frames: PlanFrame[];

  constructor(marker: string) {
    this.frames = [new PlanFrame("block", marker, [], undefined)];
  }

  /** Returns false if the line is not plan text, for example a line interleaved from another stream. */
  add(text: string, lineNumber: number): boolean {
    const frame = this.frames.at(-1);
    if (!frame) return false;
    if (frame.shape === "heredoc" && !/^\s*EOT\b/.test(text)) {
      if (/^\s*# \(\d+ unchanged lines? hidden\)/.test(text)) frame.hidesValues = true;
      frame.text.push(detach(text));
      return true;
    }
    const line = readPlanLine(text);
    if (line.kind === "member") return this.member(frame, line, lineNumber);
    if (line.kind === "closer") this.close(frame, line);
    else if (line.hides === "blocks") frame.hidesBlocks = true;
    else if (line.hides) frame.hidesValues = true;
    return true;
  }

  /** The partial result if the text ends here: the completed members of the blocks and objects that are still open. */
  soFar(): Sides {
    let inner: PlanFrame["members"] = [];
    for (const open of this.frames.toReversed()) {
      const frame = Object.assign(new PlanFrame(open.shape, open.marker, open.path, open.key), {
        hidesValues: true,
        hidesBlocks: true,
      });
      for (const member of [...open.members, ...inner]) frame.members.push(member);
      const isKeyed = frame.shape === "object" || frame.shape === "block";
      const side = (name: keyof Sides, lacking: string): Value =>
        frame.marker === lacking ? ABSENT : isKeyed ? objectSide(frame, name) : UNLOGGED;
      inner = [
        {
          key: frame.key,
          change: { prior: side("prior", "+"), planned: side("planned", "-") },
          isBlock: frame.shape === "block",
        },
      ];
    }
    return inner[0]?.change ?? { prior: UNLOGGED, planned: UNLOGGED };
  }

  private close(frame: PlanFrame, { replacement, forces }: PlanLine): void {
    this.frames.pop();
    if (forces) this.replacePaths.push(frame.path);
    const change: Sides = {
      prior: frame.marker === "+" ? ABSENT : frameSide(frame, "prior"),
      planned: replacement !== undefined ? replacement : frame.marker === "-" ? ABSENT : frameSide(frame, "planned"),
    };
    if (frame.shape === "heredoc" && frame.marker === "~" && change.prior === change.planned && !frame.hidesValues)
      this.respaced.push(frame.path);
    const parent = this.frames.at(-1);
    if (parent) parent.members.push({ key: frame.key, change, isBlock: frame.shape === "block" });
    else this.change = change;
  }

  private noteShape(path: Path, isBlock: boolean, marker: string): void {
    const key = shapeKey(path);
    this.shapes.set(key, { isBlock, isEditedInPlace: marker === "~" || !!this.shapes.get(key)?.isEditedInPlace });
  }

  private member(frame: PlanFrame, line: PlanLine, lineNumber: number): boolean {
    const { marker } = line;
    const isElement = frame.shape === "list" || frame.shape === "encoded";
    const block = frame.shape === "block" ? line.block : undefined;
    const key = isElement ? undefined : (line.key ?? block);
    const member: Member | undefined = isElement ? line.element : key === undefined ? undefined : line.value;
    if (!member) return false;
    const step: Step = key ?? frame.nextIndex("", marker);
    const path = [...frame.path, step];
    const index = block === undefined ? undefined : frame.nextIndex(block, marker);
    if ("change" in member) {
      const { change } = member;
      frame.members.push({ key, change, isBlock: block !== undefined && change.planned !== UNKNOWN });
    } else if (this.frames.length >= LIMITS.nesting) throw new RangeError("a plan nests too deeply");
    else this.frames.push(new PlanFrame(member.opens, marker, index === undefined ? path : [...path, index], key));
    if (block !== undefined || (frame.shape === "list" && "opens" in member))
      this.noteShape(path, block !== undefined, marker);
    if (line.forces) this.replacePaths.push(path);
    if (line.respaced) this.respaced.push(path);
    if (marker && frame.marker !== "-" && frame.shape !== "list") {
      const name = formatPath(path);
      if (marker !== "-" || !this.lines.has(name)) this.lines.set(name, lineNumber);
    }
    return true;
  }
}
