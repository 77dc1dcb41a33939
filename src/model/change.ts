import type { Configuration, PrintedShape } from "./configuration.js";
import type { Path } from "./path.js";
import type { Position } from "./position.js";
import { forEachLeaf, is, isEmpty, isPrimitive, type Value } from "./value.js";

/** Terraform's words. A replacement is applied as a Delete and a Create. */
export type Action = "Create" | "Read" | "Update" | "Delete" | "Replace";

export interface FailedTest {
  name?: string;
  step?: string;
  /** The plan was empty until the object was read again. */
  afterRefresh: boolean;
  /** The step only plans, so the apply was an earlier step's. */
  isPlanOnly: boolean;
  at: Position;
}

/** Another resource's id and plain top-level values, which show whether it manages a part of the same object. */
export interface OtherResource {
  address: string;
  id?: string;
  state: Value;
  at: Position;
}

export function otherResourceOf(address: string, whole: Value, at: Position): OtherResource {
  const isPlain = (value: Value): boolean =>
    !isEmpty(value) && (isPrimitive(value) || (is(value, "list") && value.items.every(isPrimitive)));
  const all = is(whole, "object") ? whole.entries : new Map<string, Value>();
  const id = all.get("id");
  // A map is its resource's own, unless the id selects another object to put the entries on.
  const selects = typeof id === "string" && /^\w+=[^,]*,\w+=/.test(id);
  const entries = new Map([...all].filter(([, value]) => isPlain(value)));
  for (const [name, value] of selects ? all : [])
    if (is(value, "object")) entries.set(name, { kind: "list", items: [...value.entries.keys()] });
  return {
    address,
    id: typeof id === "string" && id ? id : undefined,
    state: { kind: "object", entries, partial: true },
    at,
  };
}

export function valuesOf({ state }: OtherResource): string[] {
  const values: string[] = [];
  forEachLeaf(state, (leaf) => values.push(String(leaf)));
  return values;
}

/** What a plan says of one resource. */
export interface PlannedChange {
  address: string;
  action: Action;
  prior: Value;
  planned: Value;
  /** The attributes that force a replacement. */
  replacePaths: Path[];
  /** `given`: the user named the plan, so it may belong to another run. */
  source: "console" | "given" | "protocol" | "pulumi";
  at: Position;
  /** The line of each changed value, by its formatted path, where the source has lines. */
  lines?: Map<string, number>;
  /** Only a plan's JSON has it. */
  configuration?: Configuration;
  /** By `shapeKey`. Only the console has them. */
  shapes?: ReadonlyMap<string, PrintedShape>;
  /** The state before the refresh, where the source shows it. It is `prior` itself if the refresh changed nothing. */
  saved?: Value;
  /** The same plan imports the object, so `prior` is what the import read. */
  isImport?: boolean;
  /** The attributes that change in white space that the console does not show. */
  respaced?: Path[];
  /** The acceptance test that failed because this was planned after its apply. */
  test?: FailedTest;
  /** Pulumi: those of the paths that force a replacement whose new value the provider filled in, with both values. */
  changedDefaults?: { path: Path; prior: Value; planned: Value }[];
  /** Pulumi: the component that made this resource, and the inputs that the user gave it. */
  component?: { type: string; inputs: Value };
  /** Pulumi: the outputs of a Read, as in an import. */
  imported?: Value;
  /** Pulumi: the outputs of the Create or Update, which are logged with its inputs. */
  stored?: Value;
}

/** One resource's states from a provider's protocol dumps, which name no address. */
export interface ProtocolChange {
  prior: Value;
  planned: Value;
  stored: Value;
  plannedFile: string;
  storedFile?: string;
}

/** Whether the configuration sets a top-level attribute. Nothing, if the inputs do not have the configuration. */
export function configures(change: PlannedChange | undefined, name: string): boolean | undefined {
  return change?.configuration && Object.hasOwn(change.configuration.expressions, name);
}
