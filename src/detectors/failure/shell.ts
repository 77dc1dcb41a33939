const PLAIN = /^[\w./:@+=-]+$/;
/** The end of a word such as `a::group`, which a CI runner takes for a command unless a quote follows it. */
const ENDS_AS_COMMAND = /::[a-z-]+$/i;
/**
 * What a report cannot print unescaped: a control character, a backtick, and one character of anything that looks like
 * a CI command (`##[error]`, `::error::`) or a link (`](`).
 */
const UNPRINTABLE =
  /[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff`]|(?<=#)#(?=[a-z]*\[)|(?<=:):(?=[a-z-]+(?:::| ))|(?<=\])\(/gi;

/** The character's bytes in UTF-8, which a shell reads alike in every locale. */
function escapeOf(char: string): string {
  return Buffer.from(char).toString("hex").replace(/../g, "\\x$&");
}

/** Text as one word of a POSIX shell, in a spelling that no output format has to escape further. */
export function shellWord(text: string): string {
  if (text.search(UNPRINTABLE) >= 0) return `$'${text.replace(/[\\']/g, "\\$&").replace(UNPRINTABLE, escapeOf)}'`;
  return PLAIN.test(text) && !ENDS_AS_COMMAND.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
