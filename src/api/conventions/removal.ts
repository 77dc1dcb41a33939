import type { Request } from "../../model/exchange.js";

const REMOVING = /^(?:Delete|Revoke|Remove|Untag|Detach|Disassociate|Deregister|Unassign|Release|Terminate)/;

/** Whether a write takes away what it names, so that its values are not the ones being set. */
export function isRemoval({ method, path, call }: Request): boolean {
  return method === "DELETE" || REMOVING.test(call.action ?? "") || /[/:](?:remove|delete|detach)[A-Z]\w*$/.test(path);
}
