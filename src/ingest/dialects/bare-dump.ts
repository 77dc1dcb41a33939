import { dumpDialect, REQUEST_START, RULE, STATUS_START } from "../http/dump.js";

/**
 * A dump under any title or none: datadog, cloudflare 4, auth0, hcloud, ibm, proxmox, go-openapi. Stainless clients,
 * as in cloudflare 5, mark the lines of the head as curl does.
 */
export const bareDump = dumpDialect({
  name: "bare-dump",
  opening: new RegExp(`^(?:[<>] )?(?:${REQUEST_START}$|${STATUS_START}(?: |$))`),
  lead: /^[<>] /,
  headerMark: /^[<>] /,
  closing: RULE,
});
