import type { Wrapper } from "./wrapper.js";

/** Jenkins hides its annotations in concealed text. */
const ESCAPES = /\x1b\[8mha:[\w+/=]{1,4000}\x1b\[0m|\x1b\[[\d;?]{0,40}[A-Za-z]/g;
/** Colour codes whose escape character was lost or replaced on the way into a paste. */
const BROKEN_ESCAPES = /(?:\^\[|[←␛\ufffd]|\\u001b)?\[(?:[0-4]|[39]\d|[01];[39]\d)m/g;

export function withoutColour(text: string): string {
  return text.includes("\x1b") ? text.replace(ESCAPES, "") : text;
}

export const colour: Wrapper = () => (text) => {
  const plain = withoutColour(text);
  return plain.includes("[0m") ? plain.replace(BROKEN_ESCAPES, "") : plain;
};

/** UTF-8 box characters that were read as code page 437, 850, 866, 1252, Latin-1 or Mac Roman, or replaced. */
const MANGLED: [pattern: RegExp, box: string][] = [
  [/^(?:Γò╖|ÔòÀ|â•·|‚ï∑|тХ╖|â\x95·)/, "╷"],
  [/^(?:Γò╡|ÔòÁ|â•µ|‚ïµ|тХ╡|â\x95µ)/, "╵"],
  [/^(?:Γöé|Ôöé|â”‚|‚îÇ|тФВ|â\x94\x82|(?:\ufffd{1,3}|\?{1,3}|\|)(?= |$))/, "│"],
];

export const mangledBox: Wrapper = () => (text) => {
  const first = text.charCodeAt(0);
  if (first < 128 && first !== 63 && first !== 124) return text;
  for (const [pattern, box] of MANGLED) if (pattern.test(text)) return text.replace(pattern, box);
  return text;
};

/** Terraform's prompt has no line end, so the next log entry appears on the same line. */
export const prompt: Wrapper = () => (text) =>
  text.replace(/^ {2}Enter a value: (?:yes)?(?=\d{4}[-/]|\{"@|Error: )/, "");
