import { dumpDialect } from "../http/dump.js";

const DCL_BANNER = /^-+\[RE(?:QUEST|SPONSE)\]/;

/** Google's declarative client library (DCL). The provider's underlying HTTP transport logs each call a second time. */
export const googleDcl = dumpDialect({
  name: "google-dcl",
  opening: /^(?:\[DCL \w+\] )?(?:\[RequestID:\w*\] +)?Google API Re(?:quest|sponse): \(id \w+\)/,
  preamble: DCL_BANNER,
  closing: /^-+\[END RE/,
  promises: (line) => DCL_BANNER.test(line),
  title: (text) => ({ pairId: /\(id (\w+)\)/.exec(text)?.[1] }),
});
