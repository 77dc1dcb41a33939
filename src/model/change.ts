import type { Path } from "./path.js";
import type { Position } from "./position.js";
import type { Value } from "./value.js";

/** Terraform's words. A replacement is applied as a Delete and a Create. */
export type Action = "Create" | "Read" | "Update" | "Delete" | "Replace";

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
  /** The top-level attributes that the configuration sets, where the source shows it. */
  configured?: ReadonlySet<string>;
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
