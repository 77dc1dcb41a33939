import type { Moment } from "./position.js";
import type { Json } from "./value.js";

export interface Document {
  json: Json;
  /** False if the text broke off or nests too deeply, so that a missing field proves nothing. */
  complete: boolean;
  tooDeep?: boolean;
}

export interface Body {
  text: string;
  /** `unlogged`: the headers announce a body that the provider did not write to the log. */
  state: "whole" | "truncated" | "unlogged" | "binary";
  /** The pattern of the strings that the logger wrote in place of values that it hid or shortened. */
  elisions?: string;
  /** Its tree, once something has asked for it; null if it has none. */
  document?: Document | null;
}

export type Header = [name: string, value: string];

/** What a log entry says about the call that it belongs to. Most dialects give little of this. */
export interface Call {
  /** The provider's short name; empty when the entry does not show it. */
  provider: string;
  /** Shared by a request and its response. */
  pairId?: string;
  /** Shared by every request of one provider RPC. */
  rpcId?: string;
  rpc?: string;
  resourceType?: string;
  service?: string;
  /** The operation's name in an RPC-style API. */
  action?: string;
  /** Terraform's backend made the call, and no provider. */
  byBackend?: boolean;
}

export interface HttpMessage {
  at: Moment;
  endLine: number;
  call: Call;
  headers: Header[];
  body: Body;
  /** Such as `HTTP/1.1`, where the log shows it. */
  version?: string;
  /** The general reader took it from a format that no dialect knows, and may have misread it. It proves nothing. */
  unsure?: boolean;
}

export interface Request extends HttpMessage {
  /** Empty, like `path`, when the dump is torn. */
  method: string;
  path: string;
  query: string;
  /** Scheme and host, as far as the log shows them. */
  origin: string;
}

export interface Response extends HttpMessage {
  status?: number;
  /** Such as `Created`, where the log shows it. */
  statusText?: string;
  /** The path and query of the request, in dialects that repeat them. */
  target?: string;
  /** The method of the request, in dialects that repeat it. */
  method?: string;
}

/** `unknown`: it may or may not change something, so it proves neither that a write was made nor that none was. */
export type Intent = "read" | "write" | "unknown";

/** A request with its response. `correlate` fills it in, and every later stage only reads it. */
export interface Exchange {
  readonly request: Request;
  readonly intent: Intent;
  readonly response?: Response;
  /** How `Pairer` chose the response. `guessed`: it fits other requests as well. */
  readonly pairing?: "id" | "url" | "content" | "elimination" | "guessed";
  /** The reasons for that choice, for display only. */
  readonly pairedBy?: readonly string[];
  /**
   * The pairing is not a guess, and neither message is `unsure`. A rule draws no conclusion from any other exchange.
   */
  readonly isReliable: boolean;
  /** Neither an id nor a URL ties the response to it, and other requests were waiting at the same time. */
  readonly wasAmongOthers?: boolean;
  /** How many equal tries followed it that were not kept, to save memory. */
  readonly equalTries?: number;
  /** For a refused request: where the API last accepted this provider's credentials. */
  readonly lastAccepted?: Moment;
  /** The resource that `Attributor` gave the request to. */
  readonly address?: string;
  readonly attribution?: Attribution;
  /** The reasons for that choice, for display only. */
  readonly signals?: readonly string[];
  /** The Terragrunt unit or container, in a log that holds several. */
  readonly unit?: string;
}

export type Attribution = "identity" | "values" | "announcement" | "only-candidate" | "inferred";

export function headerOf(message: Pick<HttpMessage, "headers">, lowerName: string): string | undefined {
  for (const header of message.headers) {
    if (header[0].length === lowerName.length && header[0].toLowerCase() === lowerName) return header[1];
  }
  return undefined;
}

export function targetOf(request: Request): string {
  return request.query ? `${request.path}?${request.query}` : request.path;
}

export function sameRequest(one: Request, other: Request): boolean {
  return (
    one.method === other.method &&
    one.path === other.path &&
    one.query === other.query &&
    one.call.action === other.call.action &&
    one.body.text === other.body.text
  );
}

export function durationOf({ request, response }: Exchange): number | undefined {
  const [sent, answered] = [request.at.time, response?.at.time];
  return sent === undefined || answered === undefined ? undefined : Math.max(0, answered - sent);
}

export function hasFailed({ response }: Exchange): boolean {
  return (response?.status ?? 0) >= 400;
}
