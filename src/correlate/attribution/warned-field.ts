import { parseBody } from "../../api/body/document.js";
import { someKey } from "../../api/leaves.js";
import { mayBeSame } from "../../compare/equivalence.js";
import type { Exchange } from "../../model/exchange.js";
import { inconsistenciesOf } from "../../model/operation.js";
import { lastName } from "../../model/path.js";
import { stemOf } from "../../model/words.js";
import type { OpenOperation } from "../open-operation.js";

/**
 * Whether a write's body has a key named like an attribute that Terraform warned of, as `maxSize` is like `max_size`.
 */
export function writesWarnedField({ state }: OpenOperation, exchanges: readonly Exchange[]): boolean {
  const warned = new Set(
    inconsistenciesOf(state, "result")
      .flatMap(({ problems }) => problems)
      .filter(({ path, kind, was, now }) => path.length > 0 && (kind !== "value" || !mayBeSame(was, now)))
      .map(({ path }) => stemOf(lastName(path))),
  );
  const isWarned = (key: string): boolean => warned.has(stemOf(key));
  return exchanges.some(
    ({ intent, request }) =>
      intent !== "read" && !request.unsure && someKey(parseBody(request.body)?.json ?? null, isWarned),
  );
}
