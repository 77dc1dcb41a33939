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
    throw new InvalidArgumentError("Expected status codes or classes, such as 404 or 4xx,5xx.");
  return statuses.map((status) => status.replace("xx", ""));
}

function parseLine(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Expected a line number.");
  return Number(text);
}

function parseQuery(text: string, earlier: Query | undefined): Query {
  if (text.length > LONGEST_QUERY) throw new InvalidArgumentError(`Expected at most ${LONGEST_QUERY} characters.`);
  if (exchangeQuery(text).isEmpty)
    throw new InvalidArgumentError("Expected text to search for, such as 'subnet-0a1 !method:GET'.");
  return exchangeQuery(earlier ? `${earlier.text} ${text}` : text);
}

/** A resource address also matches its instances, and a module address matches everything in the module. */
function matchesAddress(pattern: string, address: string): boolean {
  return [pattern, `${pattern}[*`, `${pattern}.*`].some((glob) => globMatches(glob, address));
}

function matchesFilters({ request, response, address }: Exchange, flags: HttpFlags): boolean {
  return (
    (flags.address === undefined || matchesAddress(flags.address, address ?? "")) &&
    (flags.method?.includes(request.method) ?? true) &&
    (flags.status?.some((status) => String(response?.status).startsWith(status)) ?? true) &&
    (flags.line === undefined || [request, response].some((message) => message?.at.line === flags.line))
  );
}

async function runHttp(files: string[], flags: HttpFlags): Promise<void> {
  const exchanges: Exchange[] = [];
  const { redactor } = await scanInput(files, flags, {
    exchange: (exchange) => matchesFilters(exchange, flags) && exchanges.push(exchange),
  });
  if (flags.line && !exchanges.length)
    throw new InputError(
      `no request or response starts at line ${flags.line}. Run without --line to list the requests and their line numbers.`,
    );
  const names = files.map((file) => (file === "-" ? STDIN : file));
  exchanges.sort(
    ({ request: { at: one } }, { request: { at: other } }) =>
      names.indexOf(one.file) - names.indexOf(other.file) || one.line - other.line,
  );
  // Redact only at the end, when all secrets are known. Search the redacted records, so a query cannot match a secret.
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
    .description("list the HTTP requests in a log, each with its response and resource")
    .argument("[file...]", "log files (omit or use - for standard input)")
    .addOption(formatOption(["text", "ndjson", "har"]))
    .option("--address <glob>", "only requests of this resource or module (* is a wildcard)")
    .option("--method <methods>", "only these HTTP methods, such as POST,PATCH", (text) =>
      text.toUpperCase().split(","),
    )
    .option("--status <codes>", "only these status codes, such as 404 or 4xx,5xx", parseStatuses)
    .option(
      "--grep <query>",
      'only requests whose URL, headers or bodies match; \'a|b !c body:"d e"\' means a or b, without c, with "d e" in a body',
      parseQuery,
    )
    .option("--line <number>", "show the full request and response, given the log line where either starts", parseLine)
    .option("-o, --output <file>", "write the result to a file")
    .action(runHttp);
}
