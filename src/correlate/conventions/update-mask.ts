import type { Request } from "../../model/exchange.js";
import { type Json, objectOf, stringOf } from "../../model/value.js";
import { stemOf } from "../../model/words.js";

/** Whether the request has an update mask that leaves out the field with these names, so that the API ignores it. */
export function isOutsideMask(request: Request, body: Json, names: readonly string[]): boolean {
  const query = new URLSearchParams(request.query);
  const masks = [...query.getAll("updateMask"), ...query.getAll("update_mask"), stringOf(objectOf(body).updateMask)];
  const paths = masks.flatMap((mask) => mask?.split(",") ?? []).filter(Boolean);
  if (!paths.length || paths.includes("*")) return false;
  const stems = names.map(stemOf);
  // A mask omits the object that some APIs wrap the resource in.
  return !paths.some((path) => {
    const masked = path.split(".").map(stemOf);
    return [stems, stems.slice(1)].some(
      (own) => own.length > 0 && masked.slice(0, own.length).every((stem, index) => stem === own[index]),
    );
  });
}
