/** The second `#` of GitHub's `##[error]`, Azure's `##vso[` and TeamCity's `##teamcity[`, which count anywhere in a line. */
const HASH_COMMAND = /(?<=#)#(?=[a-z]{0,12}\[)/gi;
/** GitHub's `::name arguments::` counts at a line's start, where wrapping may put any part of a text. */
const COLON_COMMAND =
  /::(?=(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|set|save|stop|remove|internal)-[a-z-]{1,20})(?:::| |$))/gi;

/** Text in which a CI runner finds no command. One character of each is written as an escape. */
export function inert(text: string): string {
  const hashless = text.includes("##") ? text.replace(HASH_COMMAND, "\\x23") : text;
  const last = hashless.lastIndexOf("::");
  if (last < 0) return hashless;
  // The end of a name such as `AWS::IAM::Group` is no command unless a `::` follows to close it.
  return hashless.replace(COLON_COMMAND, (colons, at: number) =>
    at === last && /\w/.test(hashless.charAt(at - 1)) ? colons : ":\\x3a",
  );
}

/** The same for JSON, no line of which starts with a colon. */
export function inertJson(json: string): string {
  return json.includes("##") ? json.replace(HASH_COMMAND, "\\u0023") : json;
}

/** The same for whole lines of a log. The escapes are JSON's, so that a body which holds such text still parses. */
export function inertLog(lines: string): string {
  const hashless = inertJson(lines);
  return hashless.includes("::")
    ? hashless.replace(/::(?<=^[^\S\r\n]*::)(?=[a-z-]{1,30}(?:::| ))/gim, ":\\u003a")
    : hashless;
}
