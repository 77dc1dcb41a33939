import { parseWholeJson } from "../../api/body/json.js";
import { isJsonObject, type JsonObject, stringOf, textOf } from "../../model/value.js";

/** glog's header, such as `I0312 09:14:02.104211    4410 update.go:180] `. */
const GLOG = /^[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d\.\d{3})\d{3} +\d+ \S+\.go:\d+\](?: |$)/;
/** slog starts a record with its time. `pulumi logs decrypt` sorts the keys. */
const SLOG = /^\{"(?:time":"[^"]{1,40}","|)level":"(?:DEBUG|INFO|WARN|ERROR)[-+\d]{0,3}","msg":"/;
const GO_FORMAT_VERB = /%[-+# \d.]{0,6}[a-zA-Z]/g;

/** One entry of the engine's own log. */
export interface EngineEntry {
  message: string;
  /** Milliseconds, usable only for comparison with other entries, because glog has no year or time zone. */
  clock: number;
  /** Whether the message is complete. A glog message may continue on later lines, which have no header. */
  isWhole: boolean;
}

/** Formats a record's message. Pulumi's per-command log file stores the format string and its arguments separately. */
function formatted(record: JsonObject): string {
  const message = textOf(record.msg);
  if (!("pulumi.log.arg0" in record)) return message;
  let index = 0;
  return message.replace(GO_FORMAT_VERB, () => {
    const argument = record[`pulumi.log.arg${index++}`];
    return stringOf(argument) ?? JSON.stringify(argument ?? null);
  });
}

/** Reads a line of glog's text or slog's JSON. Other programs write both formats too. */
export function engineEntryOf(line: string): EngineEntry | undefined {
  if (line.charCodeAt(0) === 123) {
    const record = SLOG.test(line) ? parseWholeJson(line) : undefined;
    if (!isJsonObject(record)) return undefined;
    return { message: formatted(record), clock: Date.parse(textOf(record.time)), isWhole: true };
  }
  const [header, month, day, time] = (line.charCodeAt(8) === 58 && GLOG.exec(line)) || [];
  if (!header) return undefined;
  return { message: line.slice(header.length), clock: Date.parse(`2001-${month}-${day}T${time}Z`), isWhole: false };
}
