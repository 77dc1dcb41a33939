import { credentialIn, type Found } from "./credential.js";
import { NEXT_ITEM } from "./quoted.js";

/** A quote and a line break, either literal or escaped inside a string. */
const QUOTE = String.raw`\\{0,7}["']`;
const LINE_END = String.raw`(?:\\{1,7}[rn]|\r?\n)`;
/** An unquoted argument. The commands below accept no password longer than 256 characters. */
const WORD = String.raw`[^\s"'\\|;]{1,256}`;
const QUOTED = String.raw`[^\r\n"'\\]{1,256}`;
const USER = String.raw`[\w.@$-]{1,100}`;
/** Any other arguments of the same command before the argument of interest. */
const ARGUMENTS = String.raw`(?:[^\r\n\\|;&]{0,300}? )?`;
const PASSWORD = `(?:${QUOTE}(${QUOTED})|(${WORD}))`;

/** Commands that take a password without a secret's name beside it. A pattern runs only if the text has its `clue`. */
const COMMANDS: [clue: string, pattern: RegExp][] = (
  [
    [
      "chpasswd",
      String.raw`(?:echo|printf) (?:-\w )?(?:${QUOTE})?${USER}:(${QUOTED}?)(?:\\+n)?(?:${QUOTE})? ?\| ?(?:sudo )?[\w/]{0,20}chpasswd`,
    ],
    ["chpasswd", `chpasswd <<< ?(?:${QUOTE})?${USER}:(${WORD})`],
    ["--stdin", String.raw`echo (?:-\w )?${PASSWORD}(?:${QUOTE})? ?\| ?(?:sudo )?passwd ${ARGUMENTS}--stdin`],
    ["password-stdin", String.raw`echo (?:-\w )?${PASSWORD}(?:${QUOTE})? ?\| ?${ARGUMENTS}--password-stdin`],
    ["sshpass", `sshpass -p ?${PASSWORD}`],
    ["mysql", String.raw`mysql(?:admin|dump)? ${ARGUMENTS}-p(?=\S)${PASSWORD}`],
    [" login ", `(?:docker|podman|az|oc|registry) login ${ARGUMENTS}-p ${PASSWORD}`],
    ["curl ", `curl ${ARGUMENTS}(?:-u|--user) (?:${QUOTE})?${USER}:(${WORD})`],
    ["IDENTIFIED", String.raw`IDENTIFIED (?:WITH \w{1,40} )?BY ${QUOTE}(${QUOTED})`],
    ["PASSWORD", `(?:USER|ROLE) ${ARGUMENTS}PASSWORD ${QUOTE}(${QUOTED})`],
    ["password ", `(?:create|alter) (?:user|role) ${ARGUMENTS}password ${QUOTE}(${QUOTED})`],
    ["identified ", String.raw`identified (?:with \w{1,40} )?by ${QUOTE}(${QUOTED})`],
    ["machine ", `machine ${WORD} +login ${WORD} +password ${PASSWORD}`],
    ["requirepass", `requirepass ${PASSWORD}`],
    ["masterauth", `masterauth ${PASSWORD}`],
    ["redis-cli", `redis-cli ${ARGUMENTS}-a ${PASSWORD}`],
    ["htpasswd", String.raw`htpasswd -\w{0,5}b\w{0,5} (?:${WORD} ){1,2}${PASSWORD}`],
    ["rabbitmqctl", `rabbitmqctl (?:add_user|change_password) ${WORD} ${PASSWORD}`],
    [" set ", String.raw`config(?:ure)? set [\w./:-]{0,200}(?:secret_access_key|[Tt]oken|password) ${PASSWORD}`],
    ["sqlcmd ", `sqlcmd ${ARGUMENTS}-P ?${PASSWORD}`],
    ["mongo", `mongo(?:sh|dump|restore)? ${ARGUMENTS}-p ${PASSWORD}`],
    ["ldap", `ldap(?:add|modify|search|passwd) ${ARGUMENTS}-w ${PASSWORD}`],
    ["mysql", `mysqladmin ${ARGUMENTS}password ${PASSWORD}`],
    ["debconf-set", `password password ${PASSWORD}`],
    [
      "--from-literal",
      String.raw`--from-literal(?<=create secret [^\r\n|;&]{1,300})[= ](?:${QUOTE})?[\w.-]{1,100}=${PASSWORD}`,
    ],
    ["PASSWORD", String.raw`PASSWORD(?: ?= ?N|\()${QUOTE}(${QUOTED})`],
    ["jdbc:oracle", String.raw`jdbc:oracle:\w{1,10}:\w{1,100}/([^\s@"]{1,256})@`],
    ["kv put", String.raw`kv put ${WORD} [\w.-]{1,100}=(?![@-])${PASSWORD}`],
    ["pgpass", String.raw`(?:\d{2,5}|\*):[\w*-]{1,63}:[\w*-]{1,63}:(${WORD})(?=${QUOTE} ?>>? ?\S{0,200}pgpass)`],
    // Echoed into a command that prompts for a password, or into a file with a name such as `password.txt`.
    [
      "echo ",
      String.raw`echo (?:-\w )?${QUOTE}(${QUOTED})(?:\\+n${QUOTED})?${QUOTE} ?(?:\| ?(?:sudo )?(?:passwd|realm join|kinit)\b|> ?[\w/.~-]{0,200}(?:password|passphrase|token|secret)(?:\.txt)?(?![\w./-]))`,
    ],
    ["net user ", `net user (?:${QUOTE})?${USER}(?:${QUOTE})? (?![/*])${PASSWORD}`],
    ["-SecureString", `ConvertTo-SecureString (?:-(?:String|AsPlainText|Force) ){0,3}${QUOTE}(${QUOTED})`],
  ] satisfies [string, string][]
).map(([clue, source]) => [clue, new RegExp(source, "g")]);

/** cloud-init's `chpasswd:` and a `chpasswd` heredoc are both followed by `user:password` lines. */
const ACCOUNT_LIST = /chpasswd(?::| ?<<(?!<))/g;
/** The account list may follow the cloud-init module's other settings, each on a line with a log prefix. */
const LINES_BEFORE_ACCOUNTS = 5;
const NEXT_LINE = new RegExp(String.raw`${LINE_END}((?:[^\r\n\\]|\\(?![\\rn]))*)`, "g");
const ACCOUNT = /(?:^|[\s"'])([a-z_][\w.-]{0,31}:)(?!\/\/)([^\s"'\\]+)\\*["']?(?:: timestamp=\S+)?$/i;

/** The separator in a command that is given as a list of strings, such as a container's command. */
const BETWEEN_ARGUMENTS = new RegExp(String.raw`${NEXT_ITEM}\\{0,7}"(?![^"]{0,100}" ?:(?! timestamp=))`, "g");

function report(password: string, lead: string, found: Found): void {
  // cloud-init generates a password for the values `R` and `RANDOM`.
  if (credentialIn(password, "password") && !/^(?:R|RANDOM)$/.test(password)) found(password, lead.slice(-12));
}

/** Reads the `user:password` lines after `start`, and returns where it stopped. */
function readAccounts(text: string, start: number, found: Found): number {
  NEXT_LINE.lastIndex = start;
  for (let patience = LINES_BEFORE_ACCOUNTS; patience > 0; patience--) {
    const line = NEXT_LINE.exec(text)?.[1];
    if (line === undefined) return text.length;
    if (line.includes("chpasswd")) return NEXT_LINE.lastIndex - line.length;
    const [, user, password] = ACCOUNT.exec(line) ?? [];
    if (user && password) {
      report(password, ` ${user}`.slice(user.length > 4 ? 1 : 0), found);
      patience = 2;
    }
  }
  return NEXT_LINE.lastIndex;
}

/** Regex source that matches a substring of everything that `findScriptSecrets` looks for. */
export const SCRIPT_CLUE = COMMANDS.map(([clue]) => clue).join("|");
const CLUES = new RegExp(SCRIPT_CLUE, "g");

/** Finds positional passwords in scripts and cloud-init text. */
export function findScriptSecrets(text: string, found: Found): void {
  const clues = new Set(text.match(CLUES));
  if (!clues.size) return;
  const commands = text.replace(BETWEEN_ARGUMENTS, " ");
  for (const [clue, pattern] of COMMANDS) {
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
