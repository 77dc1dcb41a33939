import { isDeepStrictEqual } from "node:util";
import { isDataSource } from "../../model/address.js";
import { type Json, type JsonObject, objectOf, stringOf } from "../../model/value.js";

/** The inputs that a saved plan was made with, as far as its JSON shows them. */
export class SavedInputs {
  /** The resources that the plan changes. The JSON does not list a plan's targets, so these are used instead. */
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

  /**
   * The JSON does not record the plan's mode. If the plan leaves no resources, a later `-destroy` plan must be empty.
   */
  get destroysAll(): boolean {
    return !this.keepsAny;
  }

  /**
   * Returns the variables to plan with. For an ephemeral variable, the JSON shows the default rather than the value
   * used. So a default is omitted if the apply got a value for that variable from `env` or `flags`.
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
