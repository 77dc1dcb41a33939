/**
 * The second `#` of GitHub's `##[error]`, Azure's `##vso[` and TeamCity's `##teamcity[`. Runners act on these anywhere
 * in a line.
 */
const HASH_COMMAND = /(?<=#)#(?=[a-z]{0,12}\[)/gi;
/** GitHub acts on `::name arguments::` only at the start of a line, but wrapping may move any part of a text there. */
const COLON_COMMAND =
  /::(?=(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|set|save|stop|remove|internal)-[a-z-]{1,20})(?:::| |$))/gi;

/** Escapes one character of each CI runner command in a text, so that no runner acts on it. */
export function escapeCiCommands(text: string): string {
  const hashless = text.includes("##") ? text.replace(HASH_COMMAND, "\\x23") : text;
  const last = hashless.lastIndexOf("::");
  if (last < 0) return hashless;
  // The end of a name such as `AWS::IAM::Group` is not a command, unless another `::` follows to close it.
  return hashless.replace(COLON_COMMAND, (colons, at: number) =>
    at === last && /\w/.test(hashless.charAt(at - 1)) ? colons : ":\\x3a",
  );
}

/** Escapes CI commands in JSON. No line of JSON starts with a colon, so only the `##` commands need it. */
export function escapeCiCommandsInJson(json: string): string {
  return json.includes("##") ? json.replace(HASH_COMMAND, "\\u0023") : json;
}

/**
 * Escapes CI commands in whole log lines. It uses JSON escapes, so that a body that contains a command still parses.
 */
export function inertLog(lines: string): string {
  const hashless = escapeCiCommandsInJson(lines);
  return hashless.includes("::")
    ? hashless.replace(/::(?<=^[^\S\r\n]*::)(?=[a-z-]{1,30}(?:::| ))/gim, ":\\u003a")
    : hashless;
}
