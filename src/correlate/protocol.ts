import { identityIn } from "../api/identity.js";
import { isWrite } from "../api/intent.js";
import type { ProtocolChange } from "../model/change.js";
import { inconsistenciesOf, type Operation } from "../model/operation.js";
import { valueAt } from "../model/path.js";
import { containsWhole, lastSegment } from "../model/text.js";
import { hasValue, identical, is } from "../model/value.js";

function fit(operation: Operation, { prior, planned, stored }: ProtocolChange): number {
  if ((operation.action === "Create") !== (prior === null) && operation.action) return 0;
  const ids = [planned, stored].map((state) => valueAt(state, ["id"])).filter((id) => typeof id === "string");
  if (operation.id && ids.length) return ids.includes(operation.id) ? 8 : 0;
  const problems = inconsistenciesOf(operation, "result").flatMap((inconsistency) => inconsistency.problems);
  const told = problems.filter(({ kind, was }) => kind === "value" && hasValue(was));
  if (told.some(({ path }) => is(valueAt(planned, path.slice(0, 1)), "absent"))) return 0;
  const confirmed = told.length > 0 && told.every(({ path, was }) => identical(was, valueAt(planned, path)));
  const written = operation.exchanges
    .filter(({ request }) => isWrite(request))
    .map(({ request }) => `${request.path} ${request.body.text}`);
  const names = identityIn(operation.address ?? "", planned).map(lastSegment);
  const named = names.length > 0 && written.some((text) => names.some((name) => containsWhole(text, name)));
  return (confirmed ? 2 : 0) + (named ? 2 : 0);
}

/** Gives an operation the states of the one protocol dump that fits it, for dumps name no address. */
export function attachProtocolChange(operation: Operation, unused: Set<ProtocolChange>): void {
  const { address, action = "Update" } = operation;
  if (!unused.size || !address || action === "Delete" || action === "Read") return;
  const ranked = [...unused]
    .map((change) => ({ change, fit: fit(operation, change) }))
    .sort((one, other) => other.fit - one.fit);
  const [best, second] = ranked;
  if (!best?.fit || (best.fit === second?.fit && best.fit < 8)) return;
  const { prior, planned, stored, plannedFile, storedFile } = best.change;
  unused.delete(best.change);
  if (storedFile) operation.stored = { value: stored, at: { file: storedFile, line: 1 } };
  // The dump is the final plan, so it knows values that were unknown in the first; only the printed one has lines.
  const earlier = operation.change;
  const at = earlier?.lines ? earlier.at : { file: plannedFile, line: 1 };
  operation.change = {
    replacePaths: [],
    ...earlier,
    address,
    action,
    prior: hasValue(prior) ? prior : (earlier?.prior ?? prior),
    planned,
    source: "protocol",
    at,
  };
}
