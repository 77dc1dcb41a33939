import type { Diagnostic } from "../../model/diagnostic.js";
import { oneLine } from "../../model/text.js";

/** Terraform wraps a detail at any space, so only a field or an item of a list starts a line of its own. */
const OWN_LINE = /\n{2,}|\n(?=\s*(?:[*-] |[A-Z][\w ]{0,25}:(?: |$)))/m;

/** An error's full detail, as lines of a finding. */
export function detailLines({ detail }: Diagnostic): string[] {
  return detail.split(OWN_LINE).map(oneLine).filter(Boolean);
}

/** For an error without a resource: a line that says which provider, variable or output it is about. */
export function placeLines({ address, vertex }: Diagnostic): string[] {
  if (address || !vertex || vertex === "root") return [];
  const provider = /provider\["(?:[^"]*\/)?([^"/]+\/[^"/]+)"\]/.exec(vertex)?.[1];
  return [`In ${provider ? `the configuration of the provider ${provider}` : vertex.replace(/ \([^()]*\)$/, "")}.`];
}

/** Text that ends with a quotation from the log, with one full stop. */
export function sentence(text: string): string {
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
