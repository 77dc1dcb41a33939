import type { ProofPart } from "../../model/proof.js";

const PROOF_REQUEST_LINE = /^([A-Z]+ [^\s?]+)\S* HTTP\/[\d.]+$/m;
const REQUEST_ID_HEADER_LINE = /^([\w-]*(?:request|correlation|trace)[-_]?id|cf-ray): *(\S+)/gim;
const ID_IN_BODY = /[<"](Request_?Id)(?:>|": ?")([\w.:=+/-]+)/gi;

export interface RequestId {
  /** The request's method and path. */
  call: string;
  name: string;
  id: string;
}

/** The ids that the API assigned to a proof's requests. The vendor's support can look the requests up by them. */
export function requestIdsIn(parts: readonly ProofPart[]): RequestId[] {
  const ids = new Map<string, RequestId>();
  let call = "";
  for (const { text, body = "" } of parts) {
    call = PROOF_REQUEST_LINE.exec(text)?.[1] ?? call;
    if (!/^HTTP\/[\d.]+ \d/m.test(text)) continue;
    const [inBody] = body.matchAll(ID_IN_BODY);
    for (const [, name = "", id = ""] of [...text.matchAll(REQUEST_ID_HEADER_LINE), ...(inBody ? [inBody] : [])])
      if (!ids.has(id)) ids.set(id, { call, name, id });
  }
  return [...ids.values()];
}
