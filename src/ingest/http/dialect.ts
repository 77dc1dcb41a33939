import type { Request, Response } from "../../model/exchange.js";
import type { Entry, EntryKind } from "../framing/entry.js";
import type { Sink } from "../sink.js";
import type { Drafts } from "./drafts.js";
import type { PendingRequests } from "./pending-requests.js";

/** Receives the messages that a dialect reads from one provider's entries. */
export interface Outlet {
  /** The provider's short name; empty where the framing does not show it. */
  readonly provider: string;
  request(request: Request): void;
  response(response: Response): void;
  /** For formats that log the request and response in one entry. The two are paired with each other. */
  exchange(request: Request, response: Response | undefined): void;
  /** For a format that spreads one message over several entries. */
  readonly drafts: Drafts;
  /** For summary entries of requests that are passed to `exchange` in full if the call returns. */
  readonly pending: PendingRequests;
  /** For text that is not part of an HTTP message but may contain a credential. */
  readonly secrets: Sink["secrets"];
}

/** One format in which providers log HTTP. A dialect does not depend on how its entries were framed. */
export interface Dialect extends EntryKind {
  name: string;
  /** The format has little detail, so it is used only if the provider logs in no more detailed dialect. */
  sparse?: boolean;
  /** Returns false if the entry is not in this format after all. */
  read(entry: Entry, outlet: Outlet): boolean;
}
