import { type Command, InvalidArgumentError } from "commander";
import { STDIN } from "../../ingest/input/source.js";
import { InputError } from "../../model/errors.js";
import type { Exchange } from "../../model/exchange.js";
import { globMatches } from "../../model/glob.js";
import { renderHar } from "../../report/har.js";
import { renderExchange, renderExchangeList } from "../../report/http-text.js";
import { jsonLine } from "../../report/json.js";
import { exchangeHas, exchangeQuery } from "../../report/search/exchange.js";
import { LONGEST_QUERY, type Query } from "../../report/search/query.js";
import { formatOption, type InputFlags, withInputFlags } from "../inputs.js";
import { type LiveFlags, withLiveFlags } from "../live-input.js";
import { Output } from "../output.js";
import { scanInput } from "../scanning.js";

interface HttpFlags extends InputFlags, LiveFlags {
  format: "text" | "ndjson" | "har";
  address?: string;
  method?: string[];
  status?: string[];
  line?: number;
  grep?: Query;
  output?: string;
}

function parseStatuses(text: string): string[] {
  const statuses = text.toLowerCase().split(",");
  if (!statuses.every((status) => /^[1-5](?:\d\d|xx)$/.test(status)))
    throw new InvalidArgumentError("Give codes or classes, such as 404 or 4xx,5xx.");
  return statuses.map((status) => status.replace("xx", ""));
}

function parseLine(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a line number.");
  return Number(text);
}

function parseQuery(text: string, earlier: Query | undefined): Query {
  if (text.length > LONGEST_QUERY) throw new InvalidArgumentError(`Give at most ${LONGEST_QUERY} characters.`);
  if (exchangeQuery(text).isEmpty)
    throw new InvalidArgumentError("Give text to look for, such as 'subnet-0a1 !method:GET'.");
  return exchangeQuery(earlier ? `${earlier.text} ${text}` : text);
}

/** An address also selects its instances, and a module what is in it. */
function isUnder(pattern: string, address: string): boolean {
  return [pattern, `${pattern}[*`, `${pattern}.*`].some((glob) => globMatches(glob, address));
}

function isWanted({ request, response, address }: Exchange, flags: HttpFlags): boolean {
  return (
    (flags.address === undefined || isUnder(flags.address, address ?? "")) &&
    (flags.method?.includes(request.method) ?? true) &&
    (flags.status?.some((status) => String(response?.status).startsWith(status)) ?? true) &&
    (flags.line === undefined || [request, response].some((message) => message?.at.line === flags.line))
  );
}

async function run(files: string[], flags: HttpFlags): Promise<void> {
  const exchanges: Exchange[] = [];
  const { redactor } = await scanInput(files, flags, {
    exchange: (exchange) => isWanted(exchange, flags) && exchanges.push(exchange),
  });
  if (flags.line && !exchanges.length)
    throw new InputError(`no request or response starts at line ${flags.line}. Leave out --line to list them.`);
  const names = files.map((file) => (file === "-" ? STDIN : file));
  exchanges.sort(
    ({ request: { at: one } }, { request: { at: other } }) =>
      names.indexOf(one.file) - names.indexOf(other.file) || one.line - other.line,
  );
  // Only at the end are all secrets known, and a query sees none of them.
  const { grep } = flags;
  const records = exchanges
    .map((exchange) => redactor.exchange(exchange))
    .filter((record) => grep?.holds(exchangeHas(record)) ?? true);
  redactor.refusePastLimit();
  const output = await Output.open(flags.output);
  const style = output.style(Number.POSITIVE_INFINITY);
  if (flags.format === "ndjson") await output.write(records.map(jsonLine));
  else if (flags.format === "har") await output.write(renderHar(records));
  else if (flags.line) await output.write(records.map((record) => renderExchange(record, style, grep)));
  else await output.write(renderExchangeList(records, output.isTerminal ? style : { ...style, width: 200 }, grep));
  await output.close();
}

export function addHttpCommand(program: Command): void {
  withLiveFlags(withInputFlags(program.command("http")))
    .description("list every request with its response and its resource")
    .argument("[file...]", "logs; none or - reads standard input")
    .addOption(formatOption(["text", "ndjson", "har"]))
    .option("--address <glob>", "only this resource's or module's requests; * matches anything")
    .option("--method <methods>", "only these methods, such as POST,PATCH", (text) => text.toUpperCase().split(","))
    .option("--status <codes>", "only these statuses, such as 404 or 4xx,5xx", parseStatuses)
    .option(
      "--grep <query>",
      "only those whose URL, headers or bodies match, such as 'a|b !c body:\"d e\"'",
      parseQuery,
    )
    .option("--line <number>", "show in full the exchange that starts at this line", parseLine)
    .option("-o, --output <file>", "write the result to a file")
    .action(run);
}
