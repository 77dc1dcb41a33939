// To copy an object to another thread costs as much for each key as for each value. HTTP messages are most of what is
// copied, so they travel as rows, with their headers in one string.
import type { LogEvent } from "../../model/event.js";
import type { Body, Call, Document, Header, HttpMessage, Request, Response } from "../../model/exchange.js";
import type { Moment } from "../../model/position.js";

type Text = string | undefined;
type Place = [line: number, time: number | undefined, endLine: number];
type CallRow = [
  provider: string,
  pairId: Text,
  rpcId: Text,
  rpc: Text,
  resourceType: Text,
  service: Text,
  action: Text,
];
type Content = [headers: string, text: string, state: Body["state"], tooDeep: Document | undefined];
type RequestRow = ["request", Place, CallRow, Content, method: string, path: string, query: string, origin: string];
type ResponseRow = ["response", Place, CallRow, Content, status: number | undefined, target: Text];

export type PackedEvent = RequestRow | ResponseRow | LogEvent;

function placeOf({ at, endLine }: HttpMessage): Place {
  return [at.line, at.time, endLine];
}

function callOf({ call }: HttpMessage): CallRow {
  return [call.provider, call.pairId, call.rpcId, call.rpc, call.resourceType, call.service, call.action];
}

/** A tree is quicker to build again than to copy, but one that was too deep must be named in the coverage. */
function contentOf({ headers, body: { text, state, document } }: HttpMessage): Content {
  return [JSON.stringify(headers), text, state, document?.tooDeep ? document : undefined];
}

export function pack(event: LogEvent): PackedEvent {
  if (event.type === "request") {
    const { request } = event;
    const { method, path, query, origin } = request;
    return ["request", placeOf(request), callOf(request), contentOf(request), method, path, query, origin];
  }
  if (event.type !== "response") return event;
  const { response } = event;
  return ["response", placeOf(response), callOf(response), contentOf(response), response.status, response.target];
}

/** Rows are read by index, which is several times quicker than taking them apart. */
class UnpackedMessage implements HttpMessage {
  readonly at: Moment;
  readonly endLine: number;
  readonly call: Call;
  readonly body: Body;
  private packedHeaders: string | Header[];

  constructor(file: string, { 1: place, 2: call, 3: content }: RequestRow | ResponseRow) {
    this.at = { file, line: place[0], time: place[1] };
    this.endLine = place[2];
    const { 0: provider, 1: pairId, 2: rpcId, 3: rpc, 4: resourceType, 5: service, 6: action } = call;
    this.call = { provider, pairId, rpcId, rpc, resourceType, service, action };
    this.body = { text: content[1], state: content[2], document: content[3] };
    this.packedHeaders = content[0];
  }

  get headers(): Header[] {
    if (typeof this.packedHeaders === "string") this.packedHeaders = JSON.parse(this.packedHeaders) as Header[];
    return this.packedHeaders;
  }
}

class UnpackedRequest extends UnpackedMessage implements Request {
  readonly method: string;
  readonly path: string;
  readonly query: string;
  readonly origin: string;

  constructor(file: string, row: RequestRow) {
    super(file, row);
    ({ 4: this.method, 5: this.path, 6: this.query, 7: this.origin } = row);
  }
}

class UnpackedResponse extends UnpackedMessage implements Response {
  readonly status: number | undefined;
  readonly target: Text;

  constructor(file: string, row: ResponseRow) {
    super(file, row);
    ({ 4: this.status, 5: this.target } = row);
  }
}

export function unpack(packed: PackedEvent, file: string): LogEvent {
  if (!Array.isArray(packed)) return packed;
  return packed[0] === "request"
    ? { type: "request", request: new UnpackedRequest(file, packed) }
    : { type: "response", response: new UnpackedResponse(file, packed) };
}
