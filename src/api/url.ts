/** Splits a URL, or a bare path and query, into its origin and the rest. */
export function splitUrl(url: string): { origin: string; target: string } {
  const origin = url.startsWith("/") ? "" : (/^https?:\/\/[^/?]*/.exec(url)?.[0] ?? "");
  const rest = url.slice(origin.length);
  return { origin, target: origin && !rest.startsWith("/") ? `/${rest}` : rest };
}
