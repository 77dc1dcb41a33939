// Draws the interactive view as it really is: runs the built command in tmux, presses keys, and writes the screen as SVG.
//
//   node scripts/picture.mjs [--light] [--size 80x24] [--keys 2,Enter] [--output FILE] [ARGUMENT...]
//
// With no arguments it makes docs/images/tui.svg again.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import stringWidth from "string-width";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const [CELL, LINE, MARGIN] = [8.4, 18, 10];
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    light: { type: "boolean" },
    size: { type: "string", default: "104x30" },
    keys: { type: "string", default: "" },
    output: { type: "string", default: join(ROOT, "docs/images/tui.svg") },
  },
});
const [columns, rows] = flags.size.split("x").map(Number);
const [paper, ink] = flags.light ? ["#ffffff", "#1f2328"] : ["#16181d", "#d8dee4"];

async function capture() {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(folder, "socket"), ...args], { encoding: "utf8" });
  const settled = async () => {
    for (let last, tries = 0; tries < 100; tries++) {
      await sleep(400);
      const screen = tmux("capture-pane", "-p", "-e", "-N");
      const [tabs = ""] = screen.split("\n");
      if (screen === last && tabs.includes("Findings") && !/%|reading/.test(tabs)) return screen;
      last = screen;
    }
    throw new Error("The view did not come to rest. Run `npm run build` first.");
  };
  const args = positionals.length ? positionals : ["samples/google-nat-colour/apply.log"];
  const command = ["env", "-u", "NO_COLOR", "TERM=xterm-256color", process.execPath, "dist/cli/main.js", "tui"];
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "-c", ROOT, ...command, ...args);
  try {
    await settled();
    if (flags.keys) tmux("send-keys", ...flags.keys.split(","));
    return await settled();
  } finally {
    tmux("kill-server");
    rmSync(folder, { recursive: true, force: true });
  }
}

/** One of xterm's colours from 16 on: a cube, and then greys. */
function colourOf(index) {
  const cube = [36, 6, 1].map((unit) => Math.floor((index - 16) / unit) % 6).map((step) => step && 55 + 40 * step);
  const levels = index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232));
  return `#${levels.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

function restyled(style, codes) {
  if (!codes.length) return style;
  const [code, ...rest] = codes;
  if (code === 38 || code === 48)
    return restyled({ ...style, [code === 38 ? "fore" : "back"]: colourOf(rest[1]) }, rest.slice(2));
  const changes = {
    1: { isBold: true },
    7: { isInverse: true },
    22: { isBold: false },
    27: { isInverse: false },
    39: { fore: undefined },
    49: { back: undefined },
  };
  return restyled(code === 0 ? {} : { ...style, ...changes[code] }, rest);
}

function shapesOf(text, column, row, { fore = ink, back = paper, isBold, isInverse }) {
  const [pen, ground] = isInverse ? [back, fore] : [fore, back];
  const length = (cells) => +(cells * CELL).toFixed(1);
  const x = (cells) => +(MARGIN + (column + cells) * CELL).toFixed(1);
  const y = MARGIN + row * LINE;
  const rect = `<rect x="${x(0)}" y="${y}" width="${length(stringWidth(text))}" height="${LINE}" fill="${ground}"/>`;
  const words = [...text.matchAll(/─+|[^ ─]+(?: [^ ─]+)*/g)].map(({ 0: word, index }) => {
    const [left, width] = [x(stringWidth(text.slice(0, index))), length(stringWidth(word))];
    if (word[0] === "─") return `<path d="M${left} ${y + LINE / 2 + 0.5}h${width}" stroke="${pen}"/>`;
    const escaped = word.replace(/[<>&]/g, (char) => `&#${char.charCodeAt(0)};`);
    const look = `${pen === ink ? "" : ` fill="${pen}"`}${isBold ? ' font-weight="bold"' : ""}`;
    return `<text x="${left}" y="${y + 14}" textLength="${width}"${look}>${escaped}</text>`;
  });
  return (ground === paper ? "" : rect) + words.join("");
}

let style = {};
const lines = (await capture()).split("\n", rows).map((line, row) => {
  let column = 0;
  return line.replace(/\x1b\[([\d;]*)m|[^\x1b]+/g, (text, codes) => {
    if (codes !== undefined) style = restyled(style, codes.split(";").map(Number));
    if (codes !== undefined) return "";
    column += stringWidth(text);
    return shapesOf(text, column - stringWidth(text), row, style);
  });
});
const [width, height] = [Math.ceil(columns * CELL) + 2 * MARGIN, rows * LINE + 2 * MARGIN];
writeFileSync(
  flags.output,
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="14" fill="${ink}">
<title>The terminal UI of tflog-scan</title>
<rect width="100%" height="100%" rx="6" fill="${paper}"/>
${lines.filter(Boolean).join("\n")}
</svg>
`,
);
