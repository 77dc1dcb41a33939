import { prefix, type Wrapper } from "./wrapper.js";

export const markdownQuote = prefix(/^(?:> ?){1,8}/);

const INDENTED_START =
  /^( {1,40}(?! )|\t{1,4})(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|[╷│](?: |$)|Error: |---\[ RE|\{"(?:@|method":)|(?:Terraform|OpenTofu) will perform)/;
const INDENTED_PROGRESS = /^( {1,40}|\t{1,4})\S{3,300}: (?:Creating|Modifying|Destroying|Refreshing state)\.\.\./;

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
