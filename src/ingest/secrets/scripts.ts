import { credentialIn, type Found } from "./credential.js";
import { NEXT_ITEM } from "./quoted.js";

/** A quote and a line break, either literal or escaped inside a string. */
const SCRIPT_QUOTE = String.raw`\\{0,7}["']`;
const SCRIPT_LINE_END = String.raw`(?:\\{1,7}[rn]|\r?\n)`;
/** An unquoted argument. The commands below accept no password longer than 256 characters. */
const SHELL_WORD = String.raw`[^\s"'\\|;]{1,256}`;
const QUOTED = String.raw`[^\r\n"'\\]{1,256}`;
const USER = String.raw`[\w.@$-]{1,100}`;
/** Any other arguments of the same command before the argument of interest. */
const ARGUMENTS = String.raw`(?:[^\r\n\\|;&]{0,300}? )?`;
const PASSWORD = `(?:${SCRIPT_QUOTE}(${QUOTED})|(${SHELL_WORD}))`;

/** Commands that take a password without a secret's name beside it. A pattern runs only if the text has its `clue`. */
const PASSWORD_COMMANDS: [clue: string, pattern: RegExp][] = (
  [
    [
      "chpasswd",
      String.raw`(?:echo|printf) (?:-\w )?(?:${SCRIPT_QUOTE})?${USER}:(${QUOTED}?)(?:\\+n)?(?:${SCRIPT_QUOTE})? ?\| ?(?:sudo )?[\w/]{0,20}chpasswd`,
    ],
    ["chpasswd", `chpasswd <<< ?(?:${SCRIPT_QUOTE})?${USER}:(${SHELL_WORD})`],
    ["--stdin", String.raw`echo (?:-\w )?${PASSWORD}(?:${SCRIPT_QUOTE})? ?\| ?(?:sudo )?passwd ${ARGUMENTS}--stdin`],
    ["password-stdin", String.raw`echo (?:-\w )?${PASSWORD}(?:${SCRIPT_QUOTE})? ?\| ?${ARGUMENTS}--password-stdin`],
    ["sshpass", `sshpass -p ?${PASSWORD}`],
    ["mysql", String.raw`mysql(?:admin|dump)? ${ARGUMENTS}-p(?=\S)${PASSWORD}`],
    [" login ", `(?:docker|podman|az|oc|registry) login ${ARGUMENTS}-p ${PASSWORD}`],
    ["curl ", `curl ${ARGUMENTS}(?:-u|--user) (?:${SCRIPT_QUOTE})?${USER}:(${SHELL_WORD})`],
    ["IDENTIFIED", String.raw`IDENTIFIED (?:WITH \w{1,40} )?BY ${SCRIPT_QUOTE}(${QUOTED})`],
    ["PASSWORD", `(?:USER|ROLE) ${ARGUMENTS}PASSWORD ${SCRIPT_QUOTE}(${QUOTED})`],
    ["password ", `(?:create|alter) (?:user|role) ${ARGUMENTS}password ${SCRIPT_QUOTE}(${QUOTED})`],
    ["identified ", String.raw`identified (?:with \w{1,40} )?by ${SCRIPT_QUOTE}(${QUOTED})`],
    ["machine ", `machine ${SHELL_WORD} +login ${SHELL_WORD} +password ${PASSWORD}`],
    ["requirepass", `requirepass ${PASSWORD}`],
    ["masterauth", `masterauth ${PASSWORD}`],
    ["redis-cli", `redis-cli ${ARGUMENTS}-a ${PASSWORD}`],
    ["htpasswd", String.raw`htpasswd -\w{0,5}b\w{0,5} (?:${SHELL_WORD} ){1,2}${PASSWORD}`],
    ["rabbitmqctl", `rabbitmqctl (?:add_user|change_password) ${SHELL_WORD} ${PASSWORD}`],
    [" set ", String.raw`config(?:ure)? set [\w./:-]{0,200}(?:secret_access_key|[Tt]oken|password) ${PASSWORD}`],
    ["sqlcmd ", `sqlcmd ${ARGUMENTS}-P ?${PASSWORD}`],
    ["mongo", `mongo(?:sh|dump|restore)? ${ARGUMENTS}-p ${PASSWORD}`],
    ["ldap", `ldap(?:add|modify|search|passwd) ${ARGUMENTS}-w ${PASSWORD}`],
    ["mysql", `mysqladmin ${ARGUMENTS}password ${PASSWORD}`],
    ["debconf-set", `password password ${PASSWORD}`],
    [
      "--from-literal",
      String.raw`--from-literal(?<=create secret [^\r\n|;&]{1,300})[= ](?:${SCRIPT_QUOTE})?[\w.-]{1,100}=${PASSWORD}`,
    ],
    ["PASSWORD", String.raw`PASSWORD(?: ?= ?N|\()${SCRIPT_QUOTE}(${QUOTED})`],
    ["jdbc:oracle", String.raw`jdbc:oracle:\w{1,10}:\w{1,100}/([^\s@"]{1,256})@`],
    ["kv put", String.raw`kv put ${SHELL_WORD} [\w.-]{1,100}=(?![@-])${PASSWORD}`],
    [
      "pgpass",
      String.raw`(?:\d{2,5}|\*):[\w*-]{1,63}:[\w*-]{1,63}:(${SHELL_WORD})(?=${SCRIPT_QUOTE} ?>>? ?\S{0,200}pgpass)`,
    ],
    // Echoed into a command that prompts for a password, or into a file with a name such as `password.txt`.
    [
      "echo ",
      String.raw`echo (?:-\w )?${SCRIPT_QUOTE}(${QUOTED})(?:\\+n${QUOTED})?${SCRIPT_QUOTE} ?(?:\| ?(?:sudo )?(?:passwd|realm join|kinit)\b|> ?[\w/.~-]{0,200}(?:password|passphrase|token|secret)(?:\.txt)?(?![\w./-]))`,
    ],
    ["net user ", `net user (?:${SCRIPT_QUOTE})?${USER}(?:${SCRIPT_QUOTE})? (?![/*])${PASSWORD}`],
    ["-SecureString", `ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) ){0,3}${SCRIPT_QUOTE}(${QUOTED})`],
  ] satisfies [string, string][]
).map(([clue, source]) => [clue, new RegExp(source, "g")]);

/** cloud-init's `chpasswd:` and a `chpasswd` heredoc are both followed by `user:password` lines. */
const ACCOUNT_LIST = /chpasswd(?::| ?<<(?!<))/g;
/** The account list may follow the cloud-init module's other settings, each on a line with a log prefix. */
const LINES_BEFORE_ACCOUNTS = 5;
const NEXT_SCRIPT_LINE = new RegExp(String.raw`${SCRIPT_LINE_END}((?:[^\r\n\\]|\\(?![\\rn]))*)`, "g");
const ACCOUNT = /(?:^|[\s"'])([a-z_][\w.-]{0,31}:)(?!\/\/)([^\s"'\\]+)\\*["']?(?:: timestamp=\S+)?$/i;

/** The separator in a command that is given as a list of strings, such as a container's command. */
const BETWEEN_ARGUMENTS = new RegExp(String.raw`${NEXT_ITEM}\\{0,7}"(?![^"]{0,100}" ?:(?! timestamp=))`, "g");

function report(password: string, lead: string, found: Found): void {
  // cloud-init generates a password for the values `R` and `RANDOM`.
  if (credentialIn(password, "password") && !/^(?:R|RANDOM)$/.test(password)) found(password, lead.slice(-12));
}

/** Reads the `user:password` lines after `start`, and returns where it stopped. */
function readAccounts(text: string, start: number, found: Found): number {
  NEXT_SCRIPT_LINE.lastIndex = start;
  for (let linesLeft = LINES_BEFORE_ACCOUNTS; linesLeft > 0; linesLeft--) {
    const line = NEXT_SCRIPT_LINE.exec(text)?.[1];
    if (line === undefined) return text.length;
    if (line.includes("chpasswd")) return NEXT_SCRIPT_LINE.lastIndex - line.length;
    const [, user, password] = ACCOUNT.exec(line) ?? [];
    if (user && password) {
      report(password, ` ${user}`.slice(user.length > 4 ? 1 : 0), found);
      linesLeft = 2;
    }
  }
  return NEXT_SCRIPT_LINE.lastIndex;
}

/** Regex source that matches a substring of everything that `findScriptSecrets` looks for. */
export const SCRIPT_CLUE = PASSWORD_COMMANDS.map(([clue]) => clue).join("|");
const CLUES = new RegExp(SCRIPT_CLUE, "g");

/** Finds positional passwords in scripts and cloud-init text. */
export function findScriptSecrets(text: string, found: Found): void {
  const clues = new Set(text.match(CLUES));
  if (!clues.size) return;
  const commands = text.replace(BETWEEN_ARGUMENTS, " ");
  for (const [clue, pattern] of PASSWORD_COMMANDS) {
    if (!clues.has(clue)) continue;
    for (const [command, quoted, bare = ""] of commands.matchAll(pattern)) {
      const password = quoted ?? bare;
      const lead = command.slice(0, command.lastIndexOf(password));
      report(password, lead, found);
      if (lead.endsWith(" -p")) report(password, '"-p', found);
    }
  }
  if (!clues.has("chpasswd")) return;
  let readTo = 0;
  for (const { index } of text.matchAll(ACCOUNT_LIST)) if (index >= readTo) readTo = readAccounts(text, index, found);
}
