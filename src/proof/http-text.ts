import { isWrite } from "../api/intent.js";
import { type Exchange, type HttpMessage, headerOf, targetOf } from "../model/exchange.js";
import type { ProofPart } from "../model/proof.js";

/** The headers to include. All others are credentials, or irrelevant to the problem. */
const PROOF_HEADER =
  /^(?:host|content-type|x-amz-target|x-http-method-override|azure-asyncoperation|cf-ray)$|(?:request|correlation|trace)[-_]?id$/i;

/** The dump's title. The AWS SDK title, which names the operation, is used only if the request does not name it. */
function dumpTitleOf({ request }: Exchange, part: "Request" | "Response"): string {
  const { action, service } = request.call;
  const isShown = !action || headerOf(request, "x-amz-target") || request.body.text.includes(`Action=${action}`);
  return isShown ? `API ${part} Details:` : `[aws-sdk-go] DEBUG: ${part} ${service || "api"}/${action} Details:`;
}

function dump(title: string, banner: string, startLine: string, message: HttpMessage, withBody: boolean): ProofPart[] {
  const { text, state } = message.body;
  const headers = message.headers.filter(([name]) => PROOF_HEADER.test(name)).map((header) => header.join(": "));
  const isLeftOut = state === "unlogged" || state === "binary" || (!withBody && text !== "");
  const body = isLeftOut
    ? "[Redacted: not needed here, or not in the log]"
    : state === "truncated"
      ? `${text}\n[truncated...]`
      : text;
  return [
    { text: [`[DEBUG] ${title}`, `---[ ${banner} ]`.padEnd(53, "-"), startLine, ...headers, ""].join("\n"), body },
    { text: "-".repeat(53) },
  ];
}

/** An exchange as the plugin SDK would dump it. */
export function exchangeParts(exchange: Exchange, withResponseBody: boolean): ProofPart[] {
  const { request, response } = exchange;
  const requestLine = `${request.method} ${targetOf(request).replaceAll(" ", "%20")} HTTP/1.1`;
  const requestParts = dump(dumpTitleOf(exchange, "Request"), "REQUEST", requestLine, request, true);
  // A write keeps even an unreliable response. Otherwise a rescan would match it to the next read's response.
  if (!response || (!exchange.isReliable && !isWrite(request))) return requestParts;
  const withBody = withResponseBody && exchange.isReliable;
  const statusLine = `HTTP/1.1 ${response.status ?? "000"}`;
  return [...requestParts, ...dump(dumpTitleOf(exchange, "Response"), "RESPONSE", statusLine, response, withBody)];
}
