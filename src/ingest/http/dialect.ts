import type { Request, Response } from "../../model/exchange.js";
import type { Entry, EntryKind } from "../framing/entry.js";
import type { Sink } from "../sink.js";
import type { Drafts } from "./drafts.js";
import type { PendingRequests } from "./pending-requests.js";

/** Where a dialect puts what it reads of one provider. */
export interface Outlet {
  /** The provider's short name; empty where the framing does not show it. */
  readonly provider: string;
  request(request: Request): void;
  response(response: Response): void;
  /** For a format that logs both in one entry, which pairs them. */
  exchange(request: Request, response: Response | undefined): void;
  /** For a format that spreads one message over several entries. */
  readonly drafts: Drafts;
  /** For a brief record of a request that `exchange` will get in full, if it ever returns. */
  readonly pending: PendingRequests;
  /** For what is no message, and may hold a credential. */
  readonly secrets: Sink["secrets"];
}

/** One format in which providers log HTTP. It knows nothing of how its entries were framed. */
export interface Dialect extends EntryKind {
  name: string;
  /** It says little, so it counts only for a provider that logs in no fuller dialect. */
  sparse?: boolean;
  /** Returns false if the entry is not in this format after all. */
  read(entry: Entry, outlet: Outlet): boolean;
}
