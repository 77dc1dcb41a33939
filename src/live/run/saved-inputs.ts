import { isDeepStrictEqual } from "node:util";
import { isDataSource } from "../../model/address.js";
import { type Json, type JsonObject, objectOf, stringOf } from "../../model/value.js";

/** What a saved plan was made with, as far as its JSON shows. */
export class SavedInputs {
  /** The resources that it changes. The JSON does not list a plan's targets, so these stand in for them. */
  readonly changed = new Set<string>();
  /** The JSON was read to its end. */
  isWhole = false;
  private keepsAny = false;
  private values: JsonObject = {};
  private declarations: JsonObject = {};

  /** Takes a top-level member of the JSON, or an element of a top-level list. */
  add(key: string, json: Json): void {
    const member = objectOf(json);
    if (key === "variables") this.values = member;
    else if (key === "configuration") this.declarations = objectOf(objectOf(member.root_module).variables);
    const address = key === "resource_changes" ? stringOf(member.address) : undefined;
    if (!address || isDataSource(address)) return;
    const { actions, after, importing } = objectOf(member.change);
    if (String(actions) !== "no-op" || importing) this.changed.add(address);
    this.keepsAny ||= Boolean(after);
  }

  /** The JSON does not give a plan's mode either. After a plan that leaves nothing, one with `-destroy` must be empty. */
  get destroysAll(): boolean {
    return !this.keepsAny;
  }

  /**
   * The JSON gives an ephemeral variable its default, whatever the plan was made with. So a default does not replace a
   * value that the apply got from `env` or from one of its `flags`.
   */
  variables(env: NodeJS.ProcessEnv, flags: readonly string[]): JsonObject {
    const values = Object.entries(this.values).map(([name, one]): [string, Json] => [
      name,
      objectOf(one).value ?? null,
    ]);
    const isDefault = (name: string, value: Json): boolean =>
      isDeepStrictEqual(value, objectOf(this.declarations[name]).default ?? null);
    const isGiven = (name: string): boolean =>
      `TF_VAR_${name}` in env || flags.some((flag) => flag.startsWith(`-var=${name}=`));
    return Object.fromEntries(values.filter(([name, value]) => !(isGiven(name) && isDefault(name, value))));
  }
}
