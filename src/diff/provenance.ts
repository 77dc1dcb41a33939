import { forEachPrimitive } from "../api/leaves.js";
import { isDataSource } from "../model/address.js";
import type { Exchange } from "../model/exchange.js";
import { detach } from "../model/text.js";
import type { Primitive } from "../model/value.js";
import { callPathSegments, forEachArgument, type RecordedCall, treeOf } from "./call.js";
import { idPiecesOf, isCounterName, isDecimal, isIdName, isOwnIdName, isTokenName } from "./shapes.js";

/** Where a value first appeared in one run. */
export interface ValueOrigin {
  /** The first line that sent it, and the first that returned it. */
  sent: number;
  returned: number;
  /** The kind of field that a response returned the value in. `own` is the id of the returned object itself. */
  role?: "own" | "id" | "counter";
  /** The write whose response first contained the value. */
  creator?: RecordedCall;
  /** The value first appeared in a response to a data source. */
  isLookedUp?: boolean;
  /**
   * The resource that has this id, as a `resourceKeyOf` key, and the line of its first write (0 if the id was already
   * in the state).
   */
  holder?: { owner: string; since: number };
}

const NEVER = 2 ** 30 - 1;
/** Longer text is a document. Any ids in it also appear on their own elsewhere. */
const LONGEST_ID = 400;
const OBJECT_ID_HEADER = /^(?:location|etag|.*-location|.*asyncoperation)$/i;

export function isSupplied(origin: ValueOrigin): boolean {
  return origin.returned < origin.sent;
}

function roleOf(name: string): ValueOrigin["role"] {
  return isOwnIdName(name) ? "own" : isIdName(name) ? "id" : isCounterName(name) ? "counter" : undefined;
}

/** A value and its pieces, as far as they could be ids. A small number counts only in a field named like an id. */
function candidatesOf(leaf: Primitive, isNamed: boolean, keepsWords: boolean): string[] {
  if (leaf === null || typeof leaf === "boolean") return [];
  const text = String(leaf);
  if (!text || text.length > LONGEST_ID) return [];
  if (isDecimal(text)) return isNamed || text.length > 5 ? [text] : [];
  if (!isNamed && !keepsWords && !/\d/.test(text)) return [];
  const pieces = idPiecesOf(text);
  const ids = pieces.filter((piece, index) =>
    /\d/.test(piece) ? piece.length > 3 : isNamed && index === pieces.length - 1,
  );
  return pieces.length > 4 || ids[0] === text ? ids : [text, ...ids];
}

/** Tracks, for each id in one run, whether the API or the client generated it. */
export class Provenance {
  private readonly origins = new Map<string, ValueOrigin>();
  /** The values that a call's latest repeat added. The next repeat replaces them, so polling does not grow memory. */
  private readonly latest = new Map<RecordedCall, string[]>();
  private firstWrite = NEVER;
  /**
   * The line of the first write whose body is not logged. Such a write is often matched to the wrong resource, or none.
   */
  private firstUnloggedWrite = NEVER;

  of(value: string): ValueOrigin | undefined {
    return this.origins.get(value);
  }

  /** Whether an id belongs to some other object, which existed before the run changed anything. */
  wasFound({ returned, role, isLookedUp }: ValueOrigin): boolean {
    return returned > 0 && returned < this.firstWrite && (isLookedUp === true || role !== "own");
  }

  /** The resource that has this id, if the id was in the state or was not sent until the resource had been created. */
  holderOf(id: string): string | undefined {
    const { holder, sent = NEVER } = this.of(id) ?? {};
    return holder && Math.min(holder.since, this.firstUnloggedWrite) < sent ? holder.owner : undefined;
  }

  sent(call: RecordedCall, line: number, isWrite: boolean): void {
    if (isWrite) this.firstWrite = Math.min(this.firstWrite, line);
    if (isWrite && call.body.state === "unlogged") this.firstUnloggedWrite = Math.min(this.firstUnloggedWrite, line);
    const note = (value: string): void => {
      const origin = this.originOf(value);
      origin.sent = Math.min(origin.sent, line);
    };
    for (const segment of callPathSegments(call)) candidatesOf(segment, true, true).forEach(note);
    forEachArgument(call, (leaf, name) => {
      if (!isTokenName(name)) candidatesOf(leaf, roleOf(name) !== undefined, true).forEach(note);
    });
  }

  returned(call: RecordedCall, { response, pairing }: Exchange, isWrite: boolean): void {
    if (!response) return;
    for (const value of this.latest.get(call) ?? []) if (this.of(value)?.sent === NEVER) this.origins.delete(value);
    const isLookup = call.address !== undefined && isDataSource(call.address);
    const added: string[] = [];
    const note = (leaf: Primitive, name: string): void => {
      const role = roleOf(name);
      for (const value of candidatesOf(leaf, role !== undefined, isWrite)) {
        if (call.successes > 1 && !this.origins.has(value)) added.push(detach(value));
        const origin = this.originOf(value);
        if (role && origin.role !== "own") origin.role = role;
        if (response.at.line >= origin.returned) continue;
        origin.returned = response.at.line;
        origin.creator = isWrite && pairing !== "guessed" ? call : undefined;
        origin.isLookedUp = isLookup;
      }
    };
    forEachPrimitive(treeOf(response.body) ?? null, note);
    for (const [name, value] of response.headers) if (OBJECT_ID_HEADER.test(name)) note(value, "link");
    if (call.successes > 1) this.latest.set(call, added);
  }

  /** Records the id of a resource that calls no API, such as `random_id`. Its bytes may also be used in hexadecimal. */
  madeLocally(id: string): void {
    const forms = /^[\w-]{3,86}$/.test(id) ? [id, Buffer.from(id, "base64url").toString("hex")] : [id];
    for (const form of forms) Object.assign(this.originOf(form), { returned: 0, role: "own" });
  }

  /** Records the id that Terraform has for a resource. */
  heldBy(owner: string, id: string, since: number): void {
    if (id.length <= LONGEST_ID) this.originOf(id).holder ??= { owner, since };
  }

  private originOf(value: string): ValueOrigin {
    let origin = this.origins.get(value);
    if (!origin) {
      origin = {
        sent: NEVER,
        returned: NEVER,
        role: undefined,
        creator: undefined,
        isLookedUp: false,
        holder: undefined,
      };
      this.origins.set(detach(value), origin);
    }
    return origin;
  }
}
