import { partsOf } from "../../model/address.js";
import { forEachLeaf, type Value } from "../../model/value.js";

/** The progress display drops the part of a type's module after the slash. */
function shownAs(type: string, name: string): string {
  return `${type.replace(/\/[^:]{0,200}:/, ":")} ${name}`;
}

/** Maps the display's `type name` to the URNs found in other parts of the input. */
export class PulumiResources {
  private readonly urns = new Map<string, string>();
  /** The resources being imported, and whether the inputs read for each contain a null. */
  private readonly imports = new Map<string, boolean>();

  add(urn: string): void {
    const { type, name } = partsOf(urn);
    this.urns.set(shownAs(type, name), urn);
  }

  addressOf(type: string, name: string): string {
    const shown = shownAs(type, name);
    return this.urns.get(shown) ?? shown;
  }

  addImport(address: string, inputs?: Value): void {
    let holdsNull = this.imports.get(address) ?? false;
    if (inputs) forEachLeaf(inputs, (leaf) => (holdsNull ||= leaf === null));
    this.imports.set(address, holdsNull);
  }

  /** The imported resource that a code generation error refers to, if there is exactly one candidate. */
  importOf(type: string | undefined): string | undefined {
    const ofType = [...this.imports.keys()].filter(
      (address) => !type || address.startsWith(`${type} `) || shownAs(partsOf(address).type, "") === `${type} `,
    );
    const candidates = ofType.length > 1 ? ofType.filter((address) => this.imports.get(address)) : ofType;
    return candidates.length === 1 ? candidates[0] : undefined;
  }
}
