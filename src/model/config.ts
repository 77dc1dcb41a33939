import type { Severity } from "./finding.js";

/** The user's word that an attribute travels in a field of another name. */
export interface Alias {
  /** A glob of resource types; all of them if missing. */
  type?: string;
  attribute: string;
  field: string;
}

/** Findings to leave out. Each key that is given must match; `address` and `attribute` are globs. */
export interface Ignore {
  rule?: string;
  address?: string;
  attribute?: string;
  reason: string;
}

/** The content of `.tflog-scan.json`. */
export interface Config {
  /** For editors: where the JSON Schema of this file is. */
  $schema?: string;
  /** The version of the format; 1 if missing. */
  version?: 1;
  ignore?: Ignore[];
  /** The severity of each rule's findings, in place of its own. */
  severities?: Record<string, Severity>;
  /** More names of headers, keys and parameters that hold secrets. */
  secretNames?: string[];
  aliases?: Alias[];
}

export type Aliases = readonly Alias[];
