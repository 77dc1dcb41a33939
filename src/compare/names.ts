// Compares a short name with the full forms that APIs return, such as links and ARNs. All texts here are in lower case.

/** What may stand before a name in its full form: the rest of a link or an ARN, or the collection that it is in. */
const QUALIFIER =
  /^(?:arn:|https?:\/\/|\/\/|\/subscriptions\/|projects\/|docker\.io\/).*[/:]$|(?:^|\/)(?:[a-z]{2,40}s|alias|global)\/$|^[a-z]\/$|^[a-z]{2,10}:\/\/$/;

/** Whether two links differ only in their host and API version, or in that one has the project's number for its id. */
function sameLink(one: string, other: string): boolean {
  const [first, second] = [one, other].map((link) => /(?:^|\/)projects\/([^/]+)(\/.+)$/.exec(link.slice(0, 2000)));
  if (!first || !second || first[2] !== second[2]) return false;
  return first[1] === second[1] || /^\d+$/.test(first[1] ?? "") !== /^\d+$/.test(second[1] ?? "");
}

/**
 * An account id equals its `:root` ARN, and `service:/path` equals the full ARN of that path in the policy's own
 * object.
 */
function isShorthand(short: string, arn: string): boolean {
  const [, service, account, rest = ""] = /^arn:[\w-]+:([\w-]+):[\w-]*:(\d*):(.+)$/.exec(arn) ?? [];
  if (!service) return false;
  return rest === "root" ? short === account : short === `${service}:${rest.replace(/^[^/]*/, "")}`;
}

function qualifies(long: string, short: string): boolean {
  if (!long.endsWith(short)) return isShorthand(short, long);
  return QUALIFIER.test(long.slice(0, -short.length) + (short.startsWith("/") ? "/" : ""));
}

/** Whether one text is the other's link, ARN or qualified name. */
export function nameTheSame(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  return short !== "" && short !== long && (qualifies(long, short) || sameLink(short, long));
}

/** Whether one text is the other plus an exact version, a default tag or a domain, as "15.7" is to "15". */
export function completes(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  if (!short || !long.startsWith(short)) return false;
  const rest = long.slice(short.length);
  if (!/^\d+(?:\.\d+)?$/.test(short)) return /^(?::\*|:latest|(?:\.[a-z\d-]+)+\.(?:[a-z]{2,}\.?)?)$/.test(rest);
  return /^\.\d+[.-]\w/.test(rest) || (short.includes(".") && /^[.-]\w/.test(rest));
}
