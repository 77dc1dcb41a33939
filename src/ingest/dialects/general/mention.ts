import type { Header } from "../../../model/exchange.js";
import type { MessageSide } from "../../http/drafts.js";
import { carriesBody } from "../../http/message.js";

export interface LoggedBody {
  text: string;
  /** Whether the body belongs to the request or the response, judging by the surrounding words. */
  side: MessageSide | undefined;
  /** The text is labelled as a body, request or response, or is the only content of its entry. */
  labelled: boolean;
  complete: boolean;
}

/** What an entry says about one call. Any part may be missing. */
export interface Mention {
  method?: string;
  url?: string;
  /** The status code, followed by the reason phrase if that is logged. */
  status?: string;
  id?: string;
  bodies: LoggedBody[];
  headers: Record<MessageSide, Header[]>;
  /** The side, request or response, that the entry mentions last. */
  side?: MessageSide;
  /** The entry ends with a label such as `Body:`, so the next entry may be the body. */
  endsWithLabel?: boolean;
  /** The entry has a labelled message or body in a notation that cannot be parsed, such as a Go struct. */
  hasUnreadableBody?: boolean;
  /** Nothing identifies the method and URL as a request, so they may be the settings of a resource. */
  mayBeSettings?: boolean;
  /** The method and URL follow a response title, so they may only repeat the request that the response belongs to. */
  mayRepeat?: boolean;
}

function isResponseTitle({ side, method, url, status, bodies, headers }: Mention): boolean {
  return side === "response" && !method && !url && !status && bodies.length + headers.response.length === 0;
}

/** Fills in a mention from the previous one, for loggers that spread one message over several entries. */
export function inheritFromPrevious(last: Mention, mention: Mention): void {
  if (last.method && !last.url && mention.url && !mention.method) mention.method = last.method;
  else if (last.url && !last.method && mention.method && !mention.url) mention.url = last.url;
  mention.mayRepeat = mention.method !== undefined && !mention.side && isResponseTitle(last) && !last.endsWithLabel;
  if (mention.side || mention.method || mention.status) return;
  if (mention.bodies.length + mention.headers.request.length === 0 && !mention.endsWithLabel) return;
  // Headers and bodies with no side of their own belong to the side that was mentioned last.
  mention.side = last.side ?? (last.method ? "request" : undefined);
  if (mention.side === "response") mention.headers = { request: [], response: mention.headers.request };
  if (last.endsWithLabel) for (const body of mention.bodies) body.side ??= mention.side;
}

/** What is known about a mention's call when its bodies are assigned to a side. */
export interface CallState {
  /** The mention is the first of its call. */
  isNew: boolean;
  /** The default side for a body in a later mention of the call. */
  expected: MessageSide;
}

function bodySideOf(
  { side, labelled }: LoggedBody,
  mention: Mention,
  { isNew, expected }: CallState,
): MessageSide | undefined {
  const { method = "", status, bodies } = mention;
  if (!labelled) return undefined;
  if (!status) return side ?? (isNew ? "request" : expected);
  if (!isNew || !carriesBody(method)) return side === "request" && bodies.length > 1 ? side : "response";
  if (side) return side;
  // In an entry with both a write and its status, a body with no side could belong to the request or the response.
  if (bodies.some((other) => other.side === "response")) return "request";
  return bodies.some((other) => other.side === "request") ? "response" : undefined;
}

/** Assigns each body to the request or the response. */
export function assignBodySides(mention: Mention, state: CallState): void {
  const sides = mention.bodies.map((body) => bodySideOf(body, mention, state));
  mention.bodies = mention.bodies.map((body, index) => ({ ...body, side: sides[index] }));
}
