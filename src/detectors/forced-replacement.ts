import { compare, missingFrom } from "../compare/equivalence.js";
import { describeNotations, type Likeness, likeIn, NOTATIONS, overall } from "../compare/likeness.js";
import type { PlannedChange } from "../model/change.js";
import { formatPath, nameOf, type Path, startsWith, valueAt } from "../model/path.js";
import { forEachLeaf, hasValue, is, isEmpty, toJson, type Value } from "../model/value.js";
import { lineEvidence } from "./evidence.js";
import { ignoring } from "./remedy/hcl.js";
import type { Rule, RuleFinding } from "./rule.js";

/**
 * Differences that count as real edits here: `a-b` and `a_b` are different names, and a document's member may have been
 * removed on purpose.
 */
const EDITS = [NOTATIONS.separators, NOTATIONS.defaults, NOTATIONS.hidden];

type ReplacementWords = [messageId: string, message: string, advice: string, remedy?: string];

const DESTROYS_IMPORT = "the plan destroys the object that it imports";

function leafTextsOf(value: Value): Set<string> {
  const leaves = new Set<string>();
  forEachLeaf(value, (leaf) => leaves.add(String(leaf)));
  return leaves;
}

/**
 * Whether a Pulumi component, and not the user, chose the new value. It did if none of the user's inputs contains the
 * value.
 */
function isComputed({ component }: PlannedChange, planned: Value): boolean {
  if (!component || !hasValue(planned) || is(planned, "sensitive")) return false;
  const inputs = leafTextsOf(component.inputs);
  return [...leafTextsOf(planned)].some((leaf) => !inputs.has(leaf)) || (!inputs.size && is(planned, "list"));
}

/** The notations in which the old and new value differ, if they differ in nothing else. */
function respellingAt(change: PlannedChange, path: Path): Likeness | undefined {
  if (change.respaced?.some((own) => startsWith(own, path) && own.length === path.length))
    return likeIn(NOTATIONS.space);
  const likeness = compare(valueAt(change.planned, path), valueAt(change.prior, path));
  return likeness.notations.length && !EDITS.some((notation) => likeness.notations.includes(notation))
    ? likeness
    : undefined;
}

function whyNotMeant(change: PlannedChange, name: string, paths: Path[]): ReplacementWords | undefined {
  const each = paths.map((path) => respellingAt(change, path));
  const respelling =
    respellingAt(change, [name]) ?? (each.every((one) => one !== undefined) ? overall(each) : undefined);
  if (respelling) {
    const isUnseen = change.respaced?.some(([first = ""]) => nameOf(first) === name);
    return [
      `respelled ${describeNotations(respelling)}`,
      `the resource is replaced although the old and new values differ only in ${describeNotations(respelling)}`,
      isUnseen
        ? "The plan does not show the difference, which is probably a final newline or the spacing of JSON. Wrap the value in chomp(), trimspace() or jsonencode(jsondecode(...)), and the replacement goes away."
        : "If this plan has not been applied yet, write the prior value exactly as shown to avoid the replacement. If it has been applied, keep the new value: changing it back would replace the resource again.",
    ];
  }
  // A generated name changes with every replacement, so changed defaults are blamed only if nothing else forces it.
  if (change.changedDefaults?.length === change.replacePaths.length)
    return [
      "changed-default",
      "the resource is replaced because a default that the provider fills in has changed",
      "Your program does not set this property, so a new provider version or provider setting changed it. Set the old value yourself to keep the resource.",
    ];
  if (!isComputed(change, valueAt(change.planned, [name]))) return undefined;
  return [
    "computed",
    `the resource is replaced because of a value that ${change.component?.type} computed`,
    "If you did not change the component's inputs, something that it looks up has changed. Pass the value yourself to keep the resource.",
  ];
}

function whyImportIsReplaced(change: PlannedChange, name: string): ReplacementWords {
  const prior = valueAt(change.prior, [name]);
  // `false` and `0` do not count as empty, because the object may really have those values.
  if (isEmpty(prior) && prior !== false && prior !== 0)
    return [
      "import-left-empty",
      `${DESTROYS_IMPORT}, because the import left this attribute empty and the configuration sets it`,
      "Do not apply this plan unless you mean to lose the object. An import often cannot read an argument that is used only at creation. To keep the object, remove the argument or ignore it:",
      ignoring([[name]]),
    ];
  return [
    "import-differs",
    `${DESTROYS_IMPORT}, because the configured value differs from the existing object's`,
    "Do not apply this plan unless you mean to lose the object. Check that the import has the right id, then set the attribute to its prior value, exactly as it is spelled.",
  ];
}

/** A plan may name no attribute, as after `-replace` or with `replace_triggered_by`. */
function findingForWholeImport({ at }: PlannedChange): RuleFinding {
  return {
    severity: "warning",
    messageId: "import-destroyed",
    message: DESTROYS_IMPORT,
    advice:
      "Do not apply this plan unless you mean to lose the object. The plan marks no attribute as the cause. Look at the attributes that it changes, and check for -replace or replace_triggered_by.",
    evidence: [lineEvidence("plan", at, "imported, then replaced")],
  };
}

function replacementFinding(change: PlannedChange, name: string, paths: Path[]): RuleFinding {
  const { prior, planned } = change.changedDefaults?.find(({ path }) => formatPath(path) === name) ?? {
    prior: valueAt(change.prior, [name]),
    planned: valueAt(change.planned, [name]),
  };
  const gone =
    is(prior, "list") && is(planned, "list") && toJson(planned) ? missingFrom(planned.items, prior.items) : [];
  const removed = gone.map(toJson).filter((item) => item !== undefined);
  const line = change.lines?.get(formatPath(paths[0] ?? [])) ?? change.lines?.get(name) ?? change.at.line;
  const notMeant = change.isImport ? whyImportIsReplaced(change, name) : whyNotMeant(change, name, paths);
  const [messageId, message, advice, remedy] = notMeant ?? [
    "changed",
    "the resource is replaced because this attribute changed",
    "Nothing to do if you meant to replace it.",
  ];
  return {
    severity: notMeant ? "warning" : "info",
    attribute: name,
    messageId,
    message,
    advice,
    remedy,
    prior: toJson(prior),
    planned: toJson(planned),
    removed: removed.length ? removed : undefined,
    sensitive: is(prior, "sensitive") || is(planned, "sensitive") || undefined,
    evidence: [
      lineEvidence("planned", { file: change.at.file, line }, is(planned, "unknown") ? "known after apply" : undefined),
    ],
  };
}

export const forcedReplacement: Rule = {
  name: "forced-replacement",
  summary: "A resource is replaced because of an attribute.",
  expected: "The resource is kept.",
  plan({ change }) {
    const nameIn = ([first = ""]: Path): string => nameOf(first);
    const names = new Set(change.replacePaths.filter(({ length }) => length).map(nameIn));
    if (!names.size && change.isImport && change.action === "Replace") return [findingForWholeImport(change)];
    return [...names].map((name) =>
      replacementFinding(
        change,
        name,
        change.replacePaths.filter((path) => nameIn(path) === name),
      ),
    );
  },
};
