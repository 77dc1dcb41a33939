import { prefix, type Wrapper } from "./wrapper.js";

const quote = prefix(/^(?:> ?){1,8}/);
/** A fence, or the backtick of a code span, with the output's first line straight after it. */
const OPENING_FENCE = /^`{1,4} ?(?=[╷│|]|Error: |error: |panic: |\d{4}[-/]\d\d[-/]\d\d[T ]|\S+\.\S+: [A-Z])/;

/** Strips Markdown quote markers, and code fences that share a line with the output. */
export const markdownQuote: Wrapper = () => {
  const unquote = quote();
  let fenced = false;
  return (quoted, context) => {
    const line = unquote(quoted, context) ?? quoted;
    const fence = line.startsWith("`") ? OPENING_FENCE.exec(line)?.[0] : undefined;
    if (!fence && !fenced) return line;
    const text = line.slice(fence?.length);
    fenced = !text.endsWith("`");
    return fenced || text.startsWith("`") ? text : text.replace(/`{1,4}$/, "");
  };
};

const INDENTED_START =
  /^( {1,40}(?! )|\t{1,4})(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|[╷│](?: |$)|Error: |---\[ RE|\{"(?:@|method":)|(?:Terraform|OpenTofu) will perform)/;
const INDENTED_PROGRESS =
  /^( {1,40}|\t{1,4})\S{3,300}: (?:Creating|Modifying|Destroying|Refreshing state|Still \w+)\.\.\./;

function indentOf(text: string): string {
  if (text.charCodeAt(0) > 32) return "";
  return (INDENTED_START.exec(text) ?? (text.includes("...") ? INDENTED_PROGRESS.exec(text) : null))?.[1] ?? "";
}

/** Output that is indented as a whole: by `go test`, by a wrapper's error, or as a Markdown code block. */
export const indentation: Wrapper = () => {
  let indent = "";
  return (text) => {
    if (indent && text.startsWith(indent)) return text.slice(indent.length);
    if (text.trim() === "") return text;
    indent = indentOf(text);
    return text.slice(indent.length);
  };
};
