import { dumpDialect, REQUEST_START, RULE, STATUS_START } from "../http/dump.js";

/**
 * A wire dump with any title or none: datadog, cloudflare 4, auth0, hcloud, ibm, proxmox, go-openapi. Stainless
 * clients, such as cloudflare 5, prefix the start line and headers with `>` or `<`, as curl does.
 */
export const bareDump = dumpDialect({
  name: "bare-dump",
  opening: new RegExp(`^(?:[<>] )?(?:${REQUEST_START}$|${STATUS_START}(?: |$))`),
  lead: /^[<>] /,
  headerMark: /^[<>] /,
  closing: RULE,
});
