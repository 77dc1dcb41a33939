import type { Request, Response } from "../../../model/exchange.js";

/** A call whose request has been read, and which later entries may mention again. */
export interface KnownCall {
  request: Request;
  target: string;
  id: string | undefined;
  /** A response to this call has been read, although it may be unknown which response that is. */
  hasResponse: boolean;
  response?: Response;
  /** The message templates of the entries that mentioned this call. A repeated template means a new call. */
  templates: string[];
}

/** The details in an entry that identify a call. */
export interface CallReference {
  method?: string;
  target?: string;
  id?: string;
  rpcId?: string;
  status?: number;
  /** The request body, which distinguishes concurrent calls. */
  sent?: string;
  template: string;
  /** The entry describes the outcome of a call, so it does not start a new one. */
  describesOutcome: boolean;
  /** The entry may refer to an open call with the same template that started the call. */
  mayRepeat?: boolean;
}

/** How many calls are remembered. A mention of an older call is treated as a new call. */
export const MAX_KNOWN_CALLS = 128;

function sameTarget({ target, request }: KnownCall, other: string): boolean {
  return target === other || request.path === other || target === other.split("?")[0];
}

function sameJson(one: string, other: string): boolean {
  return one.replace(/\s+/g, "") === other.replace(/\s+/g, "");
}

/** The latest calls of a provider. Many clients mention a call several times, and each must count once. */
export class KnownCalls {
  /** The total number of calls, including those dropped from `calls`. */
  count = 0;
  private readonly calls: KnownCall[] = [];
  /** The number of responses that arrived while several calls were open and are not yet assigned to a call. */
  private unassignedResponses = 0;
  /** Two concurrent calls had the same id, so the ids identify something larger than a call. */
  private sharesIds = false;

  get open(): KnownCall[] {
    return this.calls.filter(({ hasResponse }) => !hasResponse);
  }

  /** Returns the id of a new call, or undefined if this provider's ids are not unique to a call. */
  usableId(id: string | undefined): string | undefined {
    this.sharesIds ||= id !== undefined && this.open.some((call) => call.id === id);
    return this.sharesIds ? undefined : id;
  }

  add(call: KnownCall): void {
    this.count++;
    if (this.calls.push(call) > MAX_KNOWN_CALLS) this.calls.shift();
  }

  /** Whether a known call has this id. An id that appears only in a response comes from the server and matches none. */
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

  /** Records a response to `call`, or to an unknown one of the open calls if `call` is undefined. */
  recordResponse(call: KnownCall | undefined, response: Response): void {
    if (call) Object.assign(call, { hasResponse: true, response });
    else this.unassignedResponses++;
    const { open } = this;
    if (this.unassignedResponses < open.length) return;
    for (const other of open) other.hasResponse = true;
    this.unassignedResponses = 0;
  }

  /** Assigns a previously unassigned response to `call`. */
  assignResponse(call: KnownCall, response: Response): void {
    if (!call.hasResponse) this.unassignedResponses = Math.max(0, this.unassignedResponses - 1);
    this.recordResponse(call, response);
  }
}
