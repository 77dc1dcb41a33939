/** One message of Terragrunt's log, whatever its format. */
export interface TerragruntRecord {
  /** The record's time in Terraform's timestamp format, if it has a time. */
  stamp: string | undefined;
  /** In capitals. `STDOUT` and `STDERR` are levels too. */
  level: string;
  unit: string;
  /** The record relays Terraform's output, rather than being a message from Terragrunt. */
  isRelayed: boolean;
  message: string;
  /**
   * Returns the record with another message. Set only for the JSON format, where a message is an arbitrary chunk of
   * Terraform's output.
   */
  withMessage?(message: string): string;
}

/** Terragrunt replaces the time and level of each Terraform log entry with this marker. */
export const LOG_MARK = "TF_LOG: ";

const PRETTY =
  /^(\d\d:\d\d:\d\d\.\d{3}) (STDOUT|STDERR|TRACE|DEBUG|INFO|WARN|ERROR) {1,3}(?:\[([^\]]{1,500})\] )?((?:\S{0,200}[\\/])?(?:terraform|tofu)(?:\.exe)?:(?: |$))?/;
const KEY_VALUE = /^time=(\S{1,40}) level=([a-z]{4,6})(?: prefix=(.{1,500}?))?( (?:tf-?path|binary)=\S{1,200})? msg=/;
const JSON_START = /^\{"time":"([^"]{1,40})", "level":"([a-z]{4,6})"/;
/** Some versions put the zone's name in place of the T. */
const TERRAGRUNT_TIMESTAMP = /^(\d{4}-\d\d-\d\d).*?(\d\d:\d\d:\d\d)(?:Z|([+-]\d\d):(\d\d))$/;

function stampOf(time: string): string | undefined {
  const [, date, clock, hours, minutes] = TERRAGRUNT_TIMESTAMP.exec(time) ?? [];
  return date && `${date}T${clock}.000${hours ? hours + minutes : "Z"}`;
}

function pretty(text: string): TerragruntRecord | undefined {
  const [start, clock, level = "", unit = "", program] = PRETTY.exec(text) ?? [];
  if (!start) return undefined;
  const isRelayed = program !== undefined || level.startsWith("STD");
  return { stamp: `1970-01-01T${clock}Z`, level, unit, isRelayed, message: text.slice(start.length) };
}

function keyValue(text: string): TerragruntRecord | undefined {
  const [start, time = "", level = "", unit = "", program] = KEY_VALUE.exec(text) ?? [];
  if (!start) return undefined;
  const isRelayed = program !== undefined || level.startsWith("std");
  return { stamp: stampOf(time), level: level.toUpperCase(), unit, isRelayed, message: text.slice(start.length) };
}

function json(text: string): TerragruntRecord | undefined {
  const [start, time = "", level = ""] = JSON_START.exec(text) ?? [];
  if (!start) return undefined;
  let fields: Record<string, unknown> = {};
  try {
    fields = JSON.parse(text);
  } catch {
    // Treat a truncated record as relayed, so that it is not shown on the console.
    fields["tf-path"] = "";
  }
  return {
    stamp: stampOf(time),
    level: level.toUpperCase(),
    unit: String(fields["working-dir"] ?? fields.prefix ?? ""),
    isRelayed: "tf-path" in fields || level.startsWith("std"),
    message: String(fields.msg ?? ""),
    withMessage: (message) => `${text.slice(0, text.indexOf('"msg":"'))}"msg":${JSON.stringify(message)}}`,
  };
}

/** Reads a line in one of Terragrunt's named formats: `pretty`, `key-value` or `json`. */
export function terragruntRecord(text: string): TerragruntRecord | undefined {
  if (text.charCodeAt(8) === 46) return pretty(text);
  return text.startsWith("time=") ? keyValue(text) : text.startsWith('{"time"') ? json(text) : undefined;
}
