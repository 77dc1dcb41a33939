import { stripVTControlCharacters } from "node:util";
import type { Finding, Severity } from "../model/finding.js";
import type { Position } from "../model/position.js";
import { clipEnd, type Paint, padEnd, type Style, widthOf, wrapPainted } from "../report/layout.js";
import type { ExchangeRow } from "./data/exchange-row.js";

export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Coloured lines for a part of the screen. Any log text in them has been through `printable`. */
export interface Box extends Area {
  lines: string[];
}

/** What Enter does: go to a log line, go to a row of another screen, or expand a row in the same pane. */
export type Link = Position | { exchange: ExchangeRow } | { finding: Finding } | { toggle(): void };

export interface PaneRow {
  text: string;
  /** The text to copy, if the row shows only part of it. */
  whole?: string;
  link?: Link;
  /** The row contains a search match. */
  isMatch?: boolean;
}

/** A scrolling text beside or below a list. */
export interface Pane {
  title: string;
  rows: PaneRow[];
  /** A fixed line above the rows. */
  heading?: string;
  /** The text to copy for the whole pane. It defaults to the rows. */
  whole?: string;
  /** Search matches in the rows are already highlighted. */
  isSearched?: boolean;
  /** The initially selected row. */
  start?: number;
  /** Whether to scroll the initial row to the middle. */
  centred?: boolean;
  /** Where Enter goes from a row with no link of its own. */
  link?: Position;
}

export interface Ink extends Style {
  invert: Paint;
  /** Highlights a finding's field or a search match. */
  mark: Paint;
  isMarked(painted: string): boolean;
}

/** Mid tones, which are readable on both dark and light backgrounds. Blessed does not support faint text. */
const TONES = { dim: 244, red: 167, green: 64, yellow: 136, cyan: 32 };
const BASIC_TONES = { dim: undefined, red: 31, green: 32, yellow: 35, cyan: 36 };

export function inkOf(colours: number): Ink {
  const paint =
    (on: string | number | undefined, off: string | number): Paint =>
    (text) =>
      on && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  const tone = (name: keyof typeof TONES): Paint =>
    paint(colours >= 256 ? `38;5;${TONES[name]}` : colours >= 8 ? BASIC_TONES[name] : undefined, 39);
  const [mark, unmark] =
    colours >= 256 ? ["38;5;16m\x1b[48;5;221", "39;49"] : colours >= 8 ? ["30m\x1b[43", "39;49"] : ["4", "24"];
  return {
    width: 80,
    bold: paint(1, 22),
    invert: paint(7, 27),
    mark: paint(mark, unmark),
    isMarked: (painted) => painted.includes(`\x1b[${mark}m`),
    dim: tone("dim"),
    red: tone("red"),
    green: tone("green"),
    yellow: tone("yellow"),
    cyan: tone("cyan"),
  };
}

export const plain = stripVTControlCharacters;

/** Plain text, cut or padded to a width. */
export function cell(text: string, width: number): string {
  return padEnd(clipEnd(text, width), width);
}

export function signOf(severity: Severity, ink: Style): string {
  return { error: ink.red("✗"), warning: ink.yellow("!"), info: ink.dim("·") }[severity];
}

export function selectedRow(text: string, width: number, ink: Ink): string {
  return ink.invert(cell(plain(text), width));
}

function tailOf(end: string): string {
  return end ? ` ${end} ─` : "";
}

/** The length of the longest title that `titleRule` shows without truncation. */
export function titleRoom(end: string, width: number): number {
  return Math.max(4, width - tailOf(end).length - 4);
}

/** A horizontal rule with a title, and with `end`, such as a scroll position, at its right end. */
export function titleRule(title: string, end: string, width: number, isFocused: boolean, ink: Ink): string {
  const tail = tailOf(end);
  const name = ` ${clipEnd(title, titleRoom(end, width))} `;
  const fill = "─".repeat(Math.max(0, width - widthOf(name) - tail.length - 1));
  return ink.dim("─") + (isFocused ? ink.bold(ink.cyan(name)) : name) + ink.dim(fill + tail);
}

export function splitRows(area: Area, height: number): [Area, Area] {
  const upper = Math.max(0, Math.min(height, area.height));
  return [
    { ...area, height: upper },
    { ...area, top: area.top + upper, height: area.height - upper },
  ];
}

/** Leaves a gap of one column between the two areas. */
export function splitColumns(area: Area, width = Math.floor((area.width - 1) / 2)): [Area, Area] {
  return [
    { ...area, width },
    { ...area, left: area.left + width + 1, width: area.width - width - 1 },
  ];
}

export function areaContains({ left, top, width, height }: Area, x: number, y: number): boolean {
  return x >= left && x < left + width && y >= top && y < top + height;
}

/** A cache of wrapped lines. Panes are rebuilt on every key press, and wrapping is most of that work. */
const wrapCache = new Map<string, string[]>();
const MAX_WRAP_CACHE_CHARACTERS = 2_000_000;
let wrapCacheCharacters = 0;

/** Wraps a line, which may contain colours, with a hanging indent. */
export function wrapIndented(text: string, width: number): string[] {
  if (text.length <= width >> 1) return [text];
  const key = `${width} ${text}`;
  const known = wrapCache.get(key);
  if (known) return known;
  if (wrapCacheCharacters > MAX_WRAP_CACHE_CHARACTERS) wrapCache.clear();
  wrapCacheCharacters = (wrapCache.size ? wrapCacheCharacters : 0) + key.length;
  const lines = wrapIndentedUncached(text, width);
  wrapCache.set(key, lines);
  return lines;
}

function wrapIndentedUncached(text: string, width: number): string[] {
  const bare = plain(text);
  if (widthOf(bare) <= width) return [text];
  const indent = " ".repeat(Math.min(bare.length - bare.trimStart().length, width >> 2));
  const lines = wrapPainted(text.trimStart(), Math.max(2, width - indent.length - 2));
  return lines.map((line, index) => indent + (index ? "  " : "") + line);
}
