const CLOCK = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?(\d\d:\d\d:\d\d)(\.\d{3})?\S{0,12}`;
const LEVEL_IN_PREFIX = String.raw`\[?(TRACE|DEBUG|INFO|WARN|ERROR|STDOUT|STDERR)\]?`;
/** A CI system or other wrapper may put a timestamp or a container name first. */
const HEADER = new RegExp(String.raw`^(?:\d{4}-\S+ |(\S+ +\| ))?${CLOCK} +${LEVEL_IN_PREFIX} +`);
const CLOCK_ALONE = /^\d{4}-\d\d-\d\dT(\d\d:\d\d:\d\d)(\.\d{3})?\S* /;
const TERRAGRUNT = /^(\[[^\]]{1,200}\] )?(?:terraform|tofu): (?:TF_LOG: )?/;
const PROVIDER_LINE_PREFIX = new RegExp(
  String.raw`^(\[[^\]]{1,200}\] )?\w{6,8}\.terraform-provider-([a-z\d-]{1,40})\S{0,80}: ?(?:${CLOCK} )?(?:\[DEBUG\] )?`,
);
/** Log fields that are the same in every entry, or are of no use to a reader. */
const ROUTINE_FIELD_NAMES = "@caller|@module|@?timestamp|tf_mux_provider|tf_provider_addr|tf_proto_version|tf_req_id";
const ROUTINE_FIELD = new RegExp(String.raw` (?:${ROUTINE_FIELD_NAMES})=(?:"[^"]*"|\S*)`, "g");
const ROUTINE_MEMBER = new RegExp(`"(?:${ROUTINE_FIELD_NAMES}|@level)":"[^"]*",?`, "g");
const JSON_MESSAGE_MEMBER = /"@message":"([^"\\]*(?:\\.[^"\\]*)*)"?,?/;

/** A line's shortened prefix, and the rest of the line. */
export type TerseLine = [prefix: string, rest: string];

function prefixOf(clock: string, fraction: string, level: string, isWide: boolean): string {
  const name = level.startsWith("STD") ? "" : level.toUpperCase();
  return isWide ? `${clock}${fraction} ${name.padEnd(5)} ` : `${clock} ${name[0] ?? " "} `;
}

function ofJson(line: string, isWide: boolean): TerseLine {
  const [, clock = "", fraction = ""] = /"@timestamp":"[\d-]+T([\d:]{8})(\.\d{3})?/.exec(line) ?? [];
  const level = /"@level":"(\w+)"/.exec(line)?.[1] ?? "";
  const members = line
    .replace(JSON_MESSAGE_MEMBER, "")
    .replace(ROUTINE_MEMBER, "")
    .replace(/^\{|,?\}$/g, "");
  return [prefixOf(clock, fraction, level, isWide), `${JSON_MESSAGE_MEMBER.exec(line)?.[1]} ${members}`];
}

/**
 * Removes a line's date and routine fields, which can fill a screen by themselves. `isWide` keeps the provider's name.
 */
export function terseLine(line: string, isWide: boolean): TerseLine {
  if (line.startsWith('{"@') && JSON_MESSAGE_MEMBER.test(line)) return ofJson(line, isWide);
  const header = HEADER.exec(line);
  if (!header) {
    const [stamp = "", clock = "", fraction = ""] = CLOCK_ALONE.exec(line) ?? [];
    return [stamp && prefixOf(clock, fraction, "", isWide), line.slice(stamp.length)];
  }
  const [whole, container = "", clock = "", fraction = "", level = ""] = header;
  const rest = line.slice(whole.length).replace(TERRAGRUNT, "$1");
  const [plugin = "", unit = "", provider] = PROVIDER_LINE_PREFIX.exec(rest) ?? [];
  const source = container + unit + (provider && isWide ? `${provider}: ` : "");
  return [prefixOf(clock, fraction, level, isWide) + source, rest.slice(plugin.length).replace(ROUTINE_FIELD, "")];
}
