// What set off an update in which every changed value is "known after apply".

import { partsOf, withoutKeys } from "../../model/address.js";
import type { PlannedChange } from "../../model/change.js";
import { nodeAt, referencesOf } from "../../model/configuration.js";
import { formatPath } from "../../model/path.js";
import type { Edit, Trigger } from "../../model/review.js";

/** What a run shows of its other resources. */
export interface Surroundings {
  /** The addresses, without keys, of all that the plan changes or reads only during the apply. */
  changing: ReadonlySet<string>;
  /** The console printed the plan from its start. A pasted part of a plan may lack the cause. */
  showsPlan: boolean;
  /** What each vertex of the graph refers to, as core logs it. */
  references: ReadonlyMap<string, string>;
  /** By resource type, the attributes in which the plugin framework logged a difference. */
  detectedChanges: ReadonlyMap<string, ReadonlySet<string>>;
}

/** The configuration's references are exact. The graph's references and the rest of the plan only suggest a cause. */
export function triggerOf(
  { address, configuration, source }: PlannedChange,
  edits: readonly Edit[],
  around: Surroundings,
): Trigger | undefined {
  const own = withoutKeys(address);
  const configured = configuration ? edits.filter(({ path }) => nodeAt(configuration, path) !== undefined) : [];
  const [first] = configured;
  if (configuration && first) {
    const names = configured.flatMap(({ path }) => referencesOf(nodeAt(configuration, path)));
    return names.length
      ? { kind: "reference", names: [...new Set(names)] }
      : { kind: "function", names: [formatPath(first.path)] };
  }
  const logged = around.references.get(`${own} (expand)`) ?? around.references.get(own);
  const referred = (logged?.split(" ") ?? [])
    .map(withoutKeys)
    .filter((name) => name !== own && around.changing.has(name));
  if (referred.length && !configuration) return { kind: "reference", names: [...new Set(referred)] };
  const detected = around.detectedChanges.get(partsOf(address).type);
  if (detected) return { kind: "attribute", names: [...detected] };
  if (around.changing.size > 1 && !configuration) return { kind: "other-change", names: [] };
  return around.showsPlan || source === "given" ? { kind: "nothing", names: [] } : undefined;
}
