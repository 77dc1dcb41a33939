import { type DumpFormat, dumpDialect, RULE } from "../http/dump.js";

const SDK_BANNER_LINE = /^-+\[ (?:REQUEST|RESPONSE)/;

/** A dump between a `---[ REQUEST ]---` line and a line of dashes. */
export const BANNER_FORMAT: DumpFormat = {
  preamble: SDK_BANNER_LINE,
  closing: RULE,
  promises: (line) => line.charCodeAt(0) === 45 && SDK_BANNER_LINE.test(line),
};

/** The plugin SDK's older transport: google, okta, vault and many more. Vault puts an id before the title. */
export const sdkBanner = dumpDialect({
  ...BANNER_FORMAT,
  name: "sdk-banner",
  opening: /^(?:\[[\w-]{8,64}\] )?[\w ./-]*Re(?:quest|sponse) Details:$|-+\[ (?:REQUEST|RESPONSE)/,
  title: (text) => (text.startsWith("[") ? { pairId: text.slice(1, text.indexOf("]")) } : undefined),
});
