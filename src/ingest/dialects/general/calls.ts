import type { Request, Response } from "../../../model/exchange.js";

/** A call whose request has been read, and which later entries may mention again. */
export interface KnownCall {
  request: Request;
  target: string;
  id: string | undefined;
  /** Its response has been read, though it may not be known which that is. */
  hasResponse: boolean;
  response?: Response;
  /** How the entries that named it were worded. The same words again mean another call. */
  templates: string[];
}

/** How an entry points to a call. */
export interface CallReference {
  method?: string;
  target?: string;
  id?: string;
  rpcId?: string;
  status?: number;
  /** The request's body, which tells apart calls that overlap. */
  sent?: string;
  template: string;
  /** It speaks of the call's outcome. */
  describesOutcome: boolean;
  /** It may repeat an open call in the very words that began it. */
  mayRepeat?: boolean;
}

/** An entry that mentions an older call than this is taken for a new one. */
export const MAX_KNOWN_CALLS = 128;

function sameTarget({ target, request }: KnownCall, other: string): boolean {
  return target === other || request.path === other || target === other.split("?")[0];
}

function sameJson(one: string, other: string): boolean {
  return one.replace(/\s+/g, "") === other.replace(/\s+/g, "");
}

/** The latest calls of a provider. Many clients mention a call several times, and each must count once. */
export class KnownCalls {
  /** How many there have been in all. */
  count = 0;
  private readonly calls: KnownCall[] = [];
  /** Responses that came while several calls were open, and that are yet to be placed. */
  private unassignedResponses = 0;
  /** Two calls under way had the same id, so the ids are those of something larger. */
  private sharesIds = false;

  get open(): KnownCall[] {
    return this.calls.filter(({ hasResponse }) => !hasResponse);
  }

  /** The id that a new call goes by, if it tells the call from the others. */
  usableId(id: string | undefined): string | undefined {
    this.sharesIds ||= id !== undefined && this.open.some((call) => call.id === id);
    return this.sharesIds ? undefined : id;
  }

  add(call: KnownCall): void {
    this.count++;
    if (this.calls.push(call) > MAX_KNOWN_CALLS) this.calls.shift();
  }

  /** An id that only a response shows is the server's, and names no call here. */
  knows(id: string | undefined): boolean {
    return id !== undefined && !this.sharesIds && this.calls.some((call) => call.id === id);
  }

  find({
    method,
    target,
    id,
    rpcId,
    status,
    sent,
    template,
    describesOutcome,
    mayRepeat,
  }: CallReference): KnownCall | undefined {
    const hasId = this.knows(id);
    if (!target && !hasId && !rpcId) return undefined;
    const matching = this.calls.filter(
      (call) =>
        (!hasId || call.id === id) &&
        (!rpcId || (call.request.call.rpcId ?? (target && rpcId)) === rpcId) &&
        (!sent || !target || !call.request.body.text || sameJson(call.request.body.text, sent)) &&
        (!method || call.request.method === method) &&
        (!target || sameTarget(call, target)) &&
        (!target || !call.templates.includes(template) || ((status !== undefined || mayRepeat) && !call.hasResponse)),
    );
    const last = matching.at(-1);
    // One RPC's calls do not overlap, so only its last can be open.
    const open = (rpcId ? matching.slice(-1) : matching).find(({ hasResponse }) => !hasResponse);
    if (open) return open;
    if (status) return (last?.response?.status ?? status) === status ? last : undefined;
    return describesOutcome || !method ? last : undefined;
  }

  /** Notes a response to `call`, or to any of those that are open. */
  recordResponse(call: KnownCall | undefined, response: Response): void {
    if (call) Object.assign(call, { hasResponse: true, response });
    else this.unassignedResponses++;
    const { open } = this;
    if (this.unassignedResponses < open.length) return;
    for (const other of open) other.hasResponse = true;
    this.unassignedResponses = 0;
  }

  /** A response that was loose has turned out to be this call's. */
  assignResponse(call: KnownCall, response: Response): void {
    if (!call.hasResponse) this.unassignedResponses = Math.max(0, this.unassignedResponses - 1);
    this.recordResponse(call, response);
  }
}
