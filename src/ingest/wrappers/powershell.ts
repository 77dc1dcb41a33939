import type { Wrapper } from "./wrapper.js";

const PROGRAM = /^(?:[.\w:\\/-]{0,200}[\\/])?(?:terraform|tofu|terragrunt|pulumi)(?:\.exe)? :(?: |$)/;
/** Matches the lines that give the command's position in the script. A narrow window wraps them at any point. */
const POSITION =
  /^(?:At (?:line:|[A-Z]:\\)|\+ .{0,300}(?:terraform|tofu|~~~)|\s{1,8}\+ (?:CategoryInfo|FullyQualified))/;
/** Matches the program's own output. Inside an error record, it means that a paste omitted the end of the record. */
const PROGRAM_OUTPUT = /^$|^[^\0-\x7f]|^(?:Error|Warning):|^\d{4}[-/]\d\d/;
const MAX_POSITION_LINES = 40;

/** Strips the error record that Windows PowerShell wraps around the first line of standard error. */
export const powerShell: Wrapper = () => {
  let inRecord = false;
  let positionLines = 0;
  return (text) => {
    const program = PROGRAM.exec(text)?.[0];
    if (program) {
      inRecord = true;
      positionLines = 0;
      return text.slice(program.length);
    }
    if (!inRecord) return text;
    const continues = positionLines > 0 && positionLines < MAX_POSITION_LINES && !PROGRAM_OUTPUT.test(text);
    positionLines = continues || POSITION.test(text) ? positionLines + 1 : 0;
    inRecord = !text.includes("NativeCommandError");
    return positionLines ? undefined : text;
  };
};
