// What a plan shows of how a resource is written: its expressions, and the syntax of its blocks and attributes.

import { nameOf, type Path } from "./path.js";
import { isJsonObject, type Json, type JsonObject, objectOf, stringOf } from "./value.js";

/** A module's call, as a plan's JSON has it. */
export interface ModuleCall {
  readonly name: string;
  readonly expressions: JsonObject;
  readonly forEach: Json | undefined;
}

/** A resource's block, as a plan's JSON has it. */
export interface Configuration {
  readonly expressions: JsonObject;
  /** How many instances the block has, over all instances of its modules. */
  readonly instances: number;
  /** The calls of the modules that hold it, the innermost first. */
  readonly calls: readonly ModuleCall[];
}

/** How the console printed a block, or an attribute that holds a list. */
export interface PrintedShape {
  readonly isBlock: boolean;
  /** An element has the marker `~`. One of a set never has: it is printed as a removal and an addition. */
  readonly isEditedInPlace: boolean;
}

/** The key of a path among `PlannedChange.shapes`. All elements of a list have the same shape. */
export function shapeKey(path: Path): string {
  return path.flatMap((step) => (typeof step === "number" ? [] : nameOf(step))).join(".");
}

/** Whether a node of the configuration is an attribute's expression, and not a block or a list of blocks. */
export function isAttributeNode(node: Json | undefined): boolean {
  return (
    isJsonObject(node) && (!Object.keys(node).length || "constant_value" in node || Array.isArray(node.references))
  );
}

/** The block at a path, or the expression that gives the value there. Nothing, if the configuration does not set it. */
export function nodeAt({ expressions }: Configuration, path: Path): Json | undefined {
  let node: Json | undefined = expressions;
  for (const step of path) {
    if (node !== expressions && isAttributeNode(node)) break;
    node = Array.isArray(node) ? node[Number(step)] : objectOf(node)[nameOf(step)];
  }
  return node;
}

/** What an expression refers to. Terraform also lists each reference's prefixes, such as `var.app` for `var.app.port`. */
export function referencesOf(expression: Json | undefined): string[] {
  const { references } = objectOf(expression);
  const all = [...new Set(Array.isArray(references) ? references.flatMap((one) => stringOf(one) ?? []) : [])];
  return all.filter((one) => !all.some((other) => other.startsWith(`${one}.`) || other.startsWith(`${one}[`)));
}
