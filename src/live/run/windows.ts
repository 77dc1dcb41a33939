// On Windows, libuv finds only `.com` and `.exe` programs, and puts each child into a job that is killed when this
// process ends. A child's own children are outside that job, so a command is started through cmd.exe. Detaching it
// would also spare it, but would take away its console, and with that the prompt and Ctrl-C.

/** The longest line that cmd.exe takes, less some room for its own name and flags. */
const LONGEST_LINE = 8_000;
export const BATCH_FILE = /\.(?:cmd|bat)$/i;

/** A word as a program's start-up code reads it back: backslashes are special only before a quote. */
function quoted(word: string): string {
  if (/^[\w.:/\\-]+$/.test(word)) return word;
  return `"${word.replace(/(\\+)("|$)|"/g, (_, slashes = "", quote = '"') => `${slashes}${slashes}${quote && '\\"'}`)}"`;
}

/** With its quotes escaped as well, cmd.exe never takes any of the text for quoted, so every caret counts. */
function escaped(text: string): string {
  return text.replace(/[^\w\\/:.\-\u0080-\uffff]/g, "^$&");
}

/**
 * The arguments, to be passed verbatim, with which cmd.exe starts the program at `path`. There are none if it would
 * change the command: it ends a line at a line break, and leaves a working folder such as `\\server\share`.
 */
export function throughCmd(path: string, args: readonly string[], folder: string): string[] | undefined {
  // A batch file hands its arguments on with `%*`, which has them read a second time.
  const words = args.map((word) => escaped(BATCH_FILE.test(path) ? escaped(quoted(word)) : quoted(word)));
  const line = [escaped(path), ...words].join(" ");
  if (folder.startsWith("\\\\") || line.length > LONGEST_LINE || /[\r\n]/.test(line)) return undefined;
  return ["/d", "/v:off", "/s", "/c", `"${line}"`];
}
