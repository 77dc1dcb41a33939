// On Windows, libuv finds only `.com` and `.exe` programs, and puts each child into a job that is killed when this
// process exits. Grandchildren are outside that job, so a command is started through cmd.exe. Detaching the command
// would also keep it alive, but it would lose its console, and therefore prompts and Ctrl-C.

/** The longest command line that cmd.exe accepts, minus some room for its own name and flags. */
const MAX_CMD_LINE_LENGTH = 8_000;
export const BATCH_FILE = /\.(?:cmd|bat)$/i;

/** Quotes an argument for a Windows program's start-up code, where backslashes are special only before a quote. */
function quoteWindowsArgument(word: string): string {
  if (/^[\w.:/\\-]+$/.test(word)) return word;
  return `"${word.replace(/(\\+)("|$)|"/g, (_, slashes = "", quote = '"') => `${slashes}${slashes}${quote && '\\"'}`)}"`;
}

/** Escapes text with carets. Quotes are escaped too, so cmd.exe sees no quoted text and processes every caret. */
function escapeForCmd(text: string): string {
  return text.replace(/[^\w\\/:.\-\u0080-\uffff]/g, "^$&");
}

/**
 * Returns the arguments, to be passed verbatim, that make cmd.exe start the program at `path`. Returns undefined if
 * cmd.exe would alter the command: it stops at a line break, and cannot work in a folder such as `\\server\share`.
 */
export function throughCmd(path: string, args: readonly string[], folder: string): string[] | undefined {
  // A batch file forwards its arguments with `%*`, so they are parsed twice.
  const words = args.map((word) =>
    escapeForCmd(BATCH_FILE.test(path) ? escapeForCmd(quoteWindowsArgument(word)) : quoteWindowsArgument(word)),
  );
  const line = [escapeForCmd(path), ...words].join(" ");
  if (folder.startsWith("\\\\") || line.length > MAX_CMD_LINE_LENGTH || /[\r\n]/.test(line)) return undefined;
  return ["/d", "/v:off", "/s", "/c", `"${line}"`];
}
