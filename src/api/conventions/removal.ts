import type { Request } from "../../model/exchange.js";

const REMOVING = /^(?:Delete|Revoke|Remove|Untag|Detach|Disassociate|Deregister|Unassign|Release|Terminate)/;

/** Whether a write removes what it names, as `DetachPolicy` does. The values in such a write are not being set. */
export function isRemoval({ method, path, call }: Request): boolean {
  return method === "DELETE" || REMOVING.test(call.action ?? "") || /[/:](?:remove|delete|detach)[A-Z]\w*$/.test(path);
}
