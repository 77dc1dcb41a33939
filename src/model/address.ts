import { memoized } from "./text.js";

/** Names may hold any letter. Ranges stand in for `\p{L}`, which is slow to compile. */
const LETTERS = String.raw`A-Za-z_\u00aa-\u1fff\u3040-\ud7ff`;
const NAME = String.raw`[${LETTERS}][${LETTERS}\d-]*`;
const KEY = String.raw`(?:\[(?:\d+|"(?:[^"\\]|\\.){0,2000}")\])?`;

/** The source of a pattern, for the `u` flag, that matches a resource instance's address. */
export const ADDRESS = String.raw`(?:module\.${NAME}${KEY}\.){0,50}(?:data\.|ephemeral\.)?${NAME}\.${NAME}${KEY}`;

const WHOLE_ADDRESS = new RegExp(`^${ADDRESS}$`, "u");
const NOT_A_RESOURCE = /^(?:module\.[^.]+\.)*(?:var|local|output|module|provider|check|meta)\.[^.]+$/;

export function isUrn(address: string): boolean {
  return address.startsWith("urn:pulumi:");
}

export function withoutKeys(address: string): string {
  return address.includes("[") ? address.replace(/\[(?:\d+|"(?:[^"\\]|\\.){0,2000}")\]/g, "") : address;
}

export function isDataSource(address: string): boolean {
  return address.includes("data.") && withoutKeys(address).split(".").at(-3) === "data";
}

export function isResourceAddress(text: string): boolean {
  return WHOLE_ADDRESS.test(text) && !NOT_A_RESOURCE.test(withoutKeys(text));
}

/** Whether a vertex of the graph is a local value, a variable or an output, which Terraform evaluates by itself. */
export function isExpression(address: string): boolean {
  return /^(?:module\.[^.]+\.)*(?:var|local|output)\.[\w-]+$/.test(withoutKeys(address));
}

export interface AddressParts {
  type: string;
  name: string;
  /** The instance's `for_each` key. */
  key?: string;
  /** The provider's short name, which the type starts with. */
  provider: string;
}

export const partsOf: (address: string) => AddressParts = memoized((address) => {
  if (isUrn(address)) {
    const [, , types = "", ...name] = address.split("::");
    const type = types.slice(types.lastIndexOf("$") + 1);
    return { type, name: name.join("::"), provider: type.split(":")[0] ?? "" };
  }
  const [type = "", name = ""] = withoutKeys(address).split(".").slice(-2);
  const key = address.endsWith('"]') ? address.slice(address.lastIndexOf('["') + 2, -2) : undefined;
  return { type, name, key, provider: type.split("_")[0] ?? "" };
});

/** The types of a Pulumi resource's parents, outermost first. */
export function parentTypesOf(urn: string): string[] {
  return (urn.split("::")[2] ?? "").split("$").slice(0, -1);
}
