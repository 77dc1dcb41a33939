import { SEARCHED } from "../../api/error-text.js";
import type { Finding } from "../../model/finding.js";

type Denial = NonNullable<Finding["denial"]>;

/** How APIs name what they denied. */
const DENIAL_FORMS: RegExp[] = [
  /(?:User|Principal|role): (?<principal>\S+) is not authorized to perform:? (?<action>[\w-]+:\w+)(?: on (?:resource: )?"?(?<resource>.+?)"?(?= with an? | because |\.? status code|\. |$))?/,
  /client '(?<principal>[^']+)' with object id '[^']*' does not have (?:authorization|permission) to perform action(?:\(s\))? '(?<action>[^']+)'(?: (?:over|on the linked) scope(?:\(s\))? '(?<resource>[^']+)')?/,
  /(?<principal>[\w.+-]{1,100}@[\w.-]{1,100}) does not have (?<action>\w+\.[\w.]+) access to (?<resource>[^.]+)/,
  /Required '(?<action>[\w.]+)' permission for '(?<resource>[^']+)'/,
  /Permission ['"]?(?<action>\w+[./][\w./]+)['"]? (?:is )?denied(?: (?:on|for) (?:resource )?['"](?<resource>[^'"]+)['"])?/,
  /User \\?"(?<principal>[^"\\]+)\\?" cannot (?<action>\w+ resource \\?"[^"]+")(?:.{0,100}? in the (?<resource>namespace \\?"[^"]+"))?/,
  /\b(?:not authorized to perform|may not use|lacks the|missing (?:the )?(?:required )?(?:permission|scope)s?):? ['"]?(?<action>[\w-]+[:./][\w:./*-]*\w)/i,
];
const POLICY =
  /(?:with (an explicit deny in an? [\w -]{1,40}? (?:policy|boundary))|because (no [\w -]{1,40}? (?:policy|boundary) allows))/;

/** What was denied, according to the API's message. If that names no permission, `call` is given as the action. */
export function denialIn(whole: string, call: string | undefined): Denial | undefined {
  const text = whole.slice(0, SEARCHED);
  const { action = call, principal, resource } = DENIAL_FORMS.find((form) => form.test(text))?.exec(text)?.groups ?? {};
  const [, explicit, implicit] = POLICY.exec(text) ?? [];
  return action ? { action, principal, resource, policy: explicit ?? (implicit && `${implicit} it`) } : undefined;
}
