import { dumpDialect } from "../http/dump.js";
import { HTTP_METHOD_PATTERN } from "../http/message.js";

const METHOD_AND_URL = new RegExp(String.raw`(?:^| for )(${HTTP_METHOD_PATTERN}) (http\S+?)(?:: =+)?$`, "m");

/** Both dumps carry a `Request ID`. Provider version 1 logs no id, and puts the `=` signs after the title text. */
export const azuread = dumpDialect({
  name: "azuread",
  opening: /^(?:=+ )?Begin AzureAD Re(?:quest|sponse)/,
  preamble: new RegExp(`^(?:Request ID: |${HTTP_METHOD_PATTERN} http\\S+$)`),
  closing: /^=+ End AzureAD/,
  promises: (line) => line.includes("Begin AzureAD"),
  title(text) {
    const [, method, url] = METHOD_AND_URL.exec(text) ?? [];
    return { pairId: /^Request ID: (\S+)/m.exec(text)?.[1], method, url };
  },
});
