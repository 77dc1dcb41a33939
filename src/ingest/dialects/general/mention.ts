import type { Header } from "../../../model/exchange.js";
import type { MessageSide } from "../../http/drafts.js";
import { carriesBody } from "../../http/message.js";

export interface LoggedBody {
  text: string;
  /** Whose it is, by the words around it. */
  side: MessageSide | undefined;
  /** Words call it a body, a request or a response, or nothing else is in the entry. */
  labelled: boolean;
  complete: boolean;
}

/** What an entry says about one call. Any part may be missing. */
export interface Mention {
  method?: string;
  url?: string;
  /** The code, and its reason where that is shown. */
  status?: string;
  id?: string;
  bodies: LoggedBody[];
  headers: Record<MessageSide, Header[]>;
  /** The side that its words speak of last. */
  side?: MessageSide;
  /** It ends with a label, whose body may be the next entry. */
  endsWithLabel?: boolean;
  /** It labels something as a message or a body that is in no notation known here. */
  hasUnreadableBody?: boolean;
  /** Nothing calls its method and URL a request, so they may be the settings of a resource. */
  mayBeSettings?: boolean;
  /** Its method and URL stand under a response's title, so they may only say what that answers. */
  mayRepeat?: boolean;
}

function isResponseTitle({ side, method, url, status, bodies, headers }: Mention): boolean {
  return side === "response" && !method && !url && !status && bodies.length + headers.response.length === 0;
}

/** Completes a mention from the one before it, for a logger that writes one message in several entries. */
export function inheritFromPrevious(last: Mention, mention: Mention): void {
  if (last.method && !last.url && mention.url && !mention.method) mention.method = last.method;
  else if (last.url && !last.method && mention.method && !mention.url) mention.url = last.url;
  mention.mayRepeat = mention.method !== undefined && !mention.side && isResponseTitle(last) && !last.endsWithLabel;
  if (mention.side || mention.method || mention.status) return;
  if (mention.bodies.length + mention.headers.request.length === 0 && !mention.endsWithLabel) return;
  // Headers and bodies that stand alone are of the side that was spoken of last.
  mention.side = last.side ?? (last.method ? "request" : undefined);
  if (mention.side === "response") mention.headers = { request: [], response: mention.headers.request };
  if (last.endsWithLabel) for (const body of mention.bodies) body.side ??= mention.side;
}

/** What is known of a mention's call when its bodies are placed. */
export interface CallState {
  /** The mention is the first of its call. */
  isNew: boolean;
  /** The side of a body that no word places, in a later mention. */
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
  // Beside a write and its status, a body that no word places may be either's.
  if (bodies.some((other) => other.side === "response")) return "request";
  return bodies.some((other) => other.side === "request") ? "response" : undefined;
}

/** Decides whose each body is. */
export function assignBodySides(mention: Mention, state: CallState): void {
  const sides = mention.bodies.map((body) => bodySideOf(body, mention, state));
  mention.bodies = mention.bodies.map((body, index) => ({ ...body, side: sides[index] }));
}
