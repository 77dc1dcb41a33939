import { prefix, type Wrapper } from "./wrapper.js";

const CI_TIMESTAMP = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`;

/** GitLab's time stamp, with its stream number. */
export const gitLabTime = prefix(new RegExp(String.raw`^${CI_TIMESTAMP}\.\d{6}Z \d\d[OE][ +]`));
export const gitLabSection = prefix(/^section_(?:start|end):\d+:[^\r]{0,200}\r?/);

/** `gh run view --log` puts the job and the step before the runner's time. */
export const jobAndStep: Wrapper = () => (text) =>
  text.includes("\t") ? text.replace(/^[^\t]{1,200}\t[^\t]{1,200}\t(?=\ufeff?\d{4}-)/, "") : text;

/** GitHub Actions, Azure DevOps, and `--timestamps` of docker and kubectl. */
export const runnerTime = prefix(
  new RegExp(String.raw`^\ufeff?${CI_TIMESTAMP}(?:\.\d{4,9})?(?:Z|[+-]\d\d:\d\d)(?: |$)`),
);

/**
 * Strips runner commands such as `##[error]`, including the escaped form that `redact` writes. Debug and output
 * commands are dropped, because they repeat a whole stream on one line.
 */
export const runnerCommand: Wrapper = () => (line) => {
  const text = line.charCodeAt(1) === 92 ? line.replace(/^#\\u0023/, "##").replace(/^:\\u003a/, "::") : line;
  if (/^(?:##\[debug\]|::(?:debug|set-output)\b)/.test(text)) return undefined;
  const command = /^(?:##\[(\w{1,20})\]|::(error|warning|group|endgroup)::)/.exec(text);
  if (!command) return text;
  const rest = text.slice(command[0].length);
  return (command[1] ?? command[2]) === "error" && /exit(?:ed with)? code/.test(rest) ? `Error: ${rest}` : rest;
};

export const jenkinsTime = prefix(
  new RegExp(String.raw`^(?:\[${CI_TIMESTAMP}(?:\.\d{3})?Z\](?: |$)|\d\d:\d\d:\d\d(?: {1,2}|$))`),
);

export const compose = prefix(/^(?<unit>[a-z][\w.-]{0,100}[-_]\d{1,3}|[a-z][\w.-]{0,100}(?= {2})) {1,40}\|(?: |$)/);
export const kubectl = prefix(/^\[(?<unit>pod\/[\w.-]{1,253}\/[\w.-]{1,63})\](?: |$)/);

/**
 * GitHub's job page overwrites the start of an error or warning entry's date with `Error: ` or `Warning: `. The rest of
 * the timestamp is useless without the date, so it is stripped too.
 */
export const overwrittenDate = prefix(
  /^(?:Error|Warning): [-/\d]{1,10}[T ]\d\d:\d\d:\d\d\S{0,10} (?=\[(?:ERROR|WARN|INFO|DEBUG|TRACE)\] )/,
);
