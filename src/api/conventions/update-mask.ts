import type { Request } from "../../model/exchange.js";
import { type Json, objectOf, stringOf } from "../../model/value.js";
import { stemOf } from "../../model/words.js";

/** The paths in a request's update mask, each as a list of stems. Empty if there is no mask, or it is `*`. */
export function maskOf(request: Request, body: Json): string[][] {
  const query = /mask=/i.test(request.query) ? new URLSearchParams(request.query) : undefined;
  const masks = ["updateMask", "update_mask"].flatMap(
    (name) => query?.getAll(name) ?? stringOf(objectOf(body)[name]) ?? [],
  );
  const paths = masks.flatMap((mask) => mask.split(",")).filter(Boolean);
  return paths.includes("*") ? [] : paths.map((path) => path.split(".").map(stemOf));
}

/** Whether a mask covers the field with these names. The first name may be a wrapper that the mask leaves out. */
export function covers(mask: readonly string[][], names: readonly string[]): boolean {
  const stems = names.map(stemOf);
  return mask.some((masked) =>
    [stems, stems.slice(1)].some(
      (own) => own.length > 0 && masked.slice(0, own.length).every((stem, at) => stem === own[at]),
    ),
  );
}

/** Whether a write replaces the whole object, so that a field which it leaves out may be erased. */
export function replacesWhole({ method, query, call }: Request): boolean {
  return (method === "PUT" && !call.action && !/mask=/i.test(query)) || /mask=(?:\*|%2A)(?:&|$)/i.test(query);
}
