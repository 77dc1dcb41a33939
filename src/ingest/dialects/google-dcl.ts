import { dumpDialect } from "../http/dump.js";

const DCL_BANNER = /^-+\[RE(?:QUEST|SPONSE)\]/;

/** Google's declarative client library. The provider's ordinary transport beneath it logs each call again. */
export const googleDcl = dumpDialect({
  name: "google-dcl",
  opening: /^(?:\[DCL \w+\] )?(?:\[RequestID:\w*\] +)?Google API Re(?:quest|sponse): \(id \w+\)/,
  preamble: DCL_BANNER,
  closing: /^-+\[END RE/,
  promises: (line) => DCL_BANNER.test(line),
  title: (text) => ({ pairId: /\(id (\w+)\)/.exec(text)?.[1] }),
});
