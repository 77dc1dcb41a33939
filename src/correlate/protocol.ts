import { identityIn } from "../api/identity.js";
import type { PlannedChange, ProtocolChange } from "../model/change.js";
import type { Apply } from "../model/operation.js";
import { inconsistenciesOf } from "../model/operation.js";
import { valueAt } from "../model/path.js";
import { containsWhole, lastSegment } from "../model/text.js";
import { hasValue, identical, is } from "../model/value.js";
import type { OpenOperation } from "./open-operation.js";

function fit({ state: operation, allExchanges }: OpenOperation, { prior, planned, stored }: ProtocolChange): number {
  if ((operation.action === "Create") !== (prior === null) && operation.action) return 0;
  const ids = [planned, stored].map((state) => valueAt(state, ["id"])).filter((id) => typeof id === "string");
  if (operation.objectId && ids.length) return ids.includes(operation.objectId) ? 8 : 0;
  const problems = inconsistenciesOf(operation, "result").flatMap((inconsistency) => inconsistency.problems);
  const warned = problems.filter(({ kind, was }) => kind === "value" && hasValue(was));
  if (warned.some(({ path }) => is(valueAt(planned, path.slice(0, 1)), "absent"))) return 0;
  const confirmed = warned.length > 0 && warned.every(({ path, was }) => identical(was, valueAt(planned, path)));
  const written = allExchanges
    .filter(({ intent }) => intent === "write")
    .map(({ request }) => `${request.path} ${request.body.text}`);
  const names = identityIn(operation.address ?? "", planned).map(lastSegment);
  const named = names.length > 0 && written.some((text) => names.some((name) => containsWhole(text, name)));
  return (confirmed ? 2 : 0) + (named ? 2 : 0);
}

export interface ProtocolMatch {
  dump: ProtocolChange;
  /** The operation's plan, with the dump's values. */
  change: PlannedChange;
  stored: Apply["stored"];
}

/** Finds the one protocol dump that fits an operation. Dumps name no address, so they are matched by their values. */
export function matchProtocolDump(open: OpenOperation, unused: ReadonlySet<ProtocolChange>): ProtocolMatch | undefined {
  const { address, action = "Update", change: earlier } = open.state;
  if (!unused.size || !address || action === "Delete" || action === "Read") return undefined;
  const ranked = [...unused]
    .map((change) => ({ change, fit: fit(open, change) }))
    .sort((one, other) => other.fit - one.fit);
  const [best, second] = ranked;
  if (!best?.fit || (best.fit === second?.fit && best.fit < 8)) return undefined;
  const { prior, planned, stored, plannedFile, storedFile } = best.change;

  // The dump is the final plan, so it has values that were unknown before. Only a printed plan has line numbers.

  const at = earlier?.lines ? earlier.at : { file: plannedFile, line: 1 };
  const change: PlannedChange = {
    replacePaths: [],
    ...earlier,
    address,
    action,
    prior: hasValue(prior) ? prior : (earlier?.prior ?? prior),
    planned,
    source: "protocol",
    at,
  };
  return {
    dump: best.change,
    change,
    stored: storedFile ? { value: stored, at: { file: storedFile, line: 1 } } : undefined,
  };
}
