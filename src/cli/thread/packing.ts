// Events are sent to the main thread as one flat list. Cloning an object costs more than cloning its values, and
// requests and responses contain many small objects, so they are flattened. Other events are cloned whole.
import type { EventListener } from "../../ingest/reader.js";
import type { LogEvent } from "../../model/event.js";
import type { Header, HttpMessage, Request, Response } from "../../model/exchange.js";

export type PackedEvents = unknown[];

/** Makes every key required, so that the compiler catches a new key that is not unpacked. */
type AllKeys<T> = { [Key in keyof Required<T>]: T[Key] };

function packMessage({ at, endLine, call, headers, body, version, unsure }: HttpMessage, list: PackedEvents): void {
  list.push(at.file, at.line, at.time, endLine, version, unsure);
  list.push(call.provider, call.pairId, call.rpcId, call.rpc, call.resourceType);
  list.push(call.service, call.action, call.byBackend);
  // A complete document is faster to parse again than to clone. An incomplete one may hold more than its text shows.
  list.push(body.text, body.state, body.elisions, body.document?.complete ? undefined : body.document, headers.length);
  for (const header of headers) list.push(header[0], header[1]);
}

export function packEvent(event: LogEvent, unit: string, list: PackedEvents): void {
  if (event.type === "request") {
    const { request } = event;
    list.push(unit, event.type);
    packMessage(request, list);
    list.push(request.method, request.path, request.query, request.origin);
  } else if (event.type === "response") {
    const { response } = event;
    list.push(unit, event.type);
    packMessage(response, list);
    list.push(response.status, response.statusText, response.target, response.method);
  } else list.push(unit, event);
}

export function unpackEvents(list: PackedEvents, listener: EventListener): void {
  let index = 0;
  const next = <T>(): T => list[index++] as T;

  function nextHeaders(): Header[] {
    const headers: Header[] = [];
    for (let count = next<number>(); count > 0; count--) headers.push([next(), next()]);
    return headers;
  }

  const nextMessage = (): AllKeys<HttpMessage> => ({
    at: { file: next(), line: next(), time: next() },
    endLine: next(),
    version: next(),
    unsure: next(),
    call: {
      provider: next(),
      pairId: next(),
      rpcId: next(),
      rpc: next(),
      resourceType: next(),
      service: next(),
      action: next(),
      byBackend: next(),
    } satisfies AllKeys<HttpMessage["call"]>,
    body: { text: next(), state: next(), elisions: next(), document: next() } satisfies AllKeys<HttpMessage["body"]>,
    headers: nextHeaders(),
  });

  function nextRequest(): AllKeys<Request> {
    const { at, endLine, call, headers, body, version, unsure } = nextMessage();
    return {
      at,
      endLine,
      call,
      headers,
      body,
      version,
      unsure,
      method: next(),
      path: next(),
      query: next(),
      origin: next(),
    };
  }

  function nextResponse(): AllKeys<Response> {
    const { at, endLine, call, headers, body, version, unsure } = nextMessage();
    return {
      at,
      endLine,
      call,
      headers,
      body,
      version,
      unsure,
      status: next(),
      statusText: next(),
      target: next(),
      method: next(),
    };
  }

  while (index < list.length) {
    const unit = next<string>();
    const event = next<LogEvent | "request" | "response">();
    if (event === "request") listener({ type: "request", request: nextRequest() }, unit);
    else if (event === "response") listener({ type: "response", response: nextResponse() }, unit);
    else listener(event, unit);
  }
}
