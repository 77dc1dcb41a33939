import { fromJson, isJsonObject, type Json, objectOf, stringOf } from "../../model/value.js";
import type { SecretFinder } from "../secrets/finder.js";

/** The top-level attributes that each resource's configuration sets, by its address without keys. */
export function configuredAttributes(module: Json | undefined, prefix = ""): [string, Set<string>][] {
  const { resources, module_calls: calls } = objectOf(module);
  const own = (Array.isArray(resources) ? resources.map(objectOf) : []).map((resource): [string, Set<string>] => [
    prefix + (stringOf(resource.address) ?? ""),
    new Set(Object.keys(objectOf(resource.expressions))),
  ]);
  const called = Object.entries(objectOf(calls)).flatMap(([name, call]) =>
    configuredAttributes(objectOf(call).module, `${prefix}module.${name}.`),
  );
  return [...own, ...called];
}

function findInExpressions(json: Json | undefined, finder: SecretFinder): void {
  for (const [name, member] of Array.isArray(json) ? json.entries() : Object.entries(objectOf(json))) {
    const constant = isJsonObject(member) ? member.constant_value : undefined;
    if (constant === undefined) findInExpressions(member, finder);
    else finder.inValue(fromJson(constant), String(name));
  }
}

/** The default of each sensitive variable, and the literal that a module's call gives it. */
function findInVariables(module: Json | undefined, given: Json | undefined, finder: SecretFinder): void {
  const { variables, module_calls: calls } = objectOf(module);
  for (const [name, variable] of Object.entries(objectOf(variables))) {
    const { sensitive, default: fallback } = objectOf(variable);
    const { value, constant_value: literal } = objectOf(objectOf(given)[name]);
    const values = fromJson([fallback ?? null, value ?? literal ?? null]);
    if (sensitive === true) finder.inValue({ kind: "sensitive", value: values });
  }
  for (const call of Object.values(objectOf(calls)).map(objectOf))
    findInVariables(call.module, call.expressions, finder);
}

/** A provider's credentials and the run's variables are in the plan, and recur in the log under other names. */
export function findConfiguredSecrets(
  configuration: Json | undefined,
  variables: Json | undefined,
  finder: SecretFinder,
): void {
  findInExpressions(configuration, finder);
  findInVariables(objectOf(configuration).root_module, variables, finder);
  for (const [name, variable] of Object.entries(objectOf(variables)))
    finder.inValue(fromJson(objectOf(variable).value ?? null), name);
}
