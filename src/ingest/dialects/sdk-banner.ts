import { type DumpForm, dumpDialect, RULE } from "../http/dump.js";

const BANNER = /^-+\[ (?:REQUEST|RESPONSE)/;

/** A dump between a `---[ REQUEST ]---` line and a rule. */
export const BANNERED: DumpForm = {
  preamble: BANNER,
  closing: RULE,
  promises: (line) => line.charCodeAt(0) === 45 && BANNER.test(line),
};

/** The plugin SDK's older transport: google, okta, vault and many more. Vault puts an id before the title. */
export const sdkBanner = dumpDialect({
  ...BANNERED,
  name: "sdk-banner",
  opening: /^(?:\[[\w-]{8,64}\] )?[\w ./-]*Re(?:quest|sponse) Details:$|-+\[ (?:REQUEST|RESPONSE)/,
  title: (text) => (text.startsWith("[") ? { pairId: text.slice(1, text.indexOf("]")) } : undefined),
});
