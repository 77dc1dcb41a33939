import { errorTextOf } from "../../api/error-text.js";
import { failureInError, failureInResponse, isQuoted } from "../../api/failure.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import type { Exchange, Response } from "../../model/exchange.js";
import type { Moment } from "../../model/position.js";
import { containsWhole, lastSegment } from "../../model/text.js";

/**
 * How many refusals and errors are kept for matching. An error that is further from its response is reported without
 * it.
 */
const RECENT_REFUSALS = 100;
const ID_HEADER = /(?:request|correlation|trace)[-_]?id$/i;

function remember<T>(recent: T[], item: T): void {
  if (recent.push(item) > RECENT_REFUSALS) recent.shift();
}

function sharesId({ request, response }: Exchange, error: Diagnostic, text: string): boolean {
  const isOwnCall = Boolean(error.rpc?.id) && error.rpc?.id === request.call.rpcId;
  if (isOwnCall && failureInError(error).status === response?.status) return true;
  return (response?.headers ?? []).some(([name, id]) => id.length > 7 && ID_HEADER.test(name) && text.includes(id));
}

/** A provider returns its error within a second of the refusal. */
function isJustBefore(answered: Moment | undefined, { time }: Moment): boolean {
  return time !== undefined && answered?.time !== undefined && Math.abs(time - answered.time) < 1000;
}

/**
 * The one refused request that an error is about. It is recognised by a request id, by the API's message, or by status
 * and time.
 */
function quotedBy(error: Diagnostic, exchanges: Exchange[]): Exchange | undefined {
  const text = errorTextOf(error);
  const { status, call } = failureInError(error);
  const paired = exchanges.filter(({ isReliable }) => isReliable);
  const identified = paired.findLast((exchange) => sharesId(exchange, error, text));
  if (identified) return identified;
  const quoted = paired.filter(
    ({ address, request: { call: sent } }) =>
      (address ?? error.address) === error.address && (!call || !sent.action || call.endsWith(` ${sent.action}`)),
  );
  const fitting = quoted.filter((exchange) => isQuoted(exchange.response, text, status));
  const named = fitting.filter(({ request }) => containsWhole(text, lastSegment(request.path)));
  const recent = quoted.filter(({ response }) => response?.status === status && isJustBefore(response?.at, error.at));
  const candidates = [named, fitting, recent].find(({ length }) => length > 0) ?? [];
  const requests = new Set(candidates.map(({ request }) => `${request.method} ${request.path} ${request.body.text}`));
  return requests.size === 1 ? candidates.at(-1) : undefined;
}

/** The answer that an error quotes, if all the refusals that it may quote say the same. Whose it was does not matter then. */
function commonRefusal(error: Diagnostic, responses: readonly Response[]): Response | undefined {
  const [text, { status }] = [errorTextOf(error), failureInError(error)];
  const quoted = responses.filter((response) => isQuoted(response, text, status));
  const fitting = quoted.length
    ? quoted
    : responses.filter((response) => response.status === status && isJustBefore(response.at, error.at));
  const answers = new Set(fitting.map((response) => `${response.status} ${failureInResponse(response).messages}`));
  return answers.size === 1 ? fitting.at(-1) : undefined;
}

/** Links errors to the refused requests that they quote, whichever of the two comes first in the log. */
export class Refusals {
  private readonly exchanges: Exchange[] = [];
  private readonly responses: Response[] = [];
  private readonly untied: Diagnostic[] = [];
  private latest: Response | undefined;

  /** Takes each response as it comes, since its request may be known only later, or never. */
  response(response: Response): void {
    this.latest = response;
    if ((response.status ?? 0) >= 400 && !response.unsure) remember(this.responses, response);
  }

  refused(exchange: Exchange): void {
    remember(this.exchanges, exchange);
    // If the response comes after the error, only a shared id links them.
    for (const error of this.untied) if (sharesId(exchange, error, errorTextOf(error))) error.exchange ??= exchange;
  }

  tie(error: Diagnostic): void {
    error.exchange ??= this.exchanges.length ? quotedBy(error, this.exchanges) : undefined;
    if (error.exchange) return;
    error.refusal ??= this.responses.length ? commonRefusal(error, this.responses) : undefined;
    error.refusal ??= this.deniedSetUp(error);
    remember(this.untied, error);
  }

  /** A provider's set-up may fail with words such as "Authentication failed" alone, right after it was denied. */
  private deniedSetUp({ vertex, at }: Diagnostic): Response | undefined {
    const { latest } = this;
    const isDenied = (latest?.status === 401 || latest?.status === 403) && !latest.unsure;
    return isDenied && vertex?.startsWith("provider[") && isJustBefore(latest.at, at) ? latest : undefined;
  }
}
