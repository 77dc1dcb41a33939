import type { Configuration, ModuleCall } from "../../model/configuration.js";
import { fromJson, isJsonObject, type Json, objectOf, stringOf } from "../../model/value.js";
import type { SecretFinder } from "../secrets/finder.js";

/** Each resource's configuration, by its address without instance keys. `instances` has the count for each address. */
export function configurationsIn(
  module: Json | undefined,
  instances: ReadonlyMap<string, number>,
  calls: readonly ModuleCall[] = [],
): [string, Configuration][] {
  const { resources, module_calls: called } = objectOf(module);
  const prefix = calls.reduce((inner, { name }) => `module.${name}.${inner}`, "");
  const own = (Array.isArray(resources) ? resources.map(objectOf) : []).map((resource): [string, Configuration] => {
    const address = prefix + (stringOf(resource.address) ?? "");
    return [address, { expressions: objectOf(resource.expressions), instances: instances.get(address) ?? 1, calls }];
  });
  const inner = Object.entries(objectOf(called)).flatMap(([name, json]) => {
    const { module: body, expressions, for_each_expression: forEach } = objectOf(json);
    return configurationsIn(body, instances, [{ name, expressions: objectOf(expressions), forEach }, ...calls]);
  });
  return [...own, ...inner];
}

function findInExpressions(json: Json | undefined, finder: SecretFinder): void {
  for (const [name, member] of Array.isArray(json) ? json.entries() : Object.entries(objectOf(json))) {
    const constant = isJsonObject(member) ? member.constant_value : undefined;
    if (constant === undefined) findInExpressions(member, finder);
    else finder.inValue(fromJson(constant), String(name));
  }
}

/** Finds the default of each sensitive variable, and any literal value that a module call passes for it. */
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

/** Finds secrets in provider credentials and input variables. Their values recur in the log under other names. */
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
