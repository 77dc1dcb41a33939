import { dumpDialect } from "../http/dump.js";
import { METHOD } from "../http/message.js";

const ASKED = new RegExp(String.raw`(?:^| for )(${METHOD}) (http\S+?)(?:: =+)?$`, "m");

/** Both dumps carry a `Request ID`. Version 1 has none, and puts the `=` after the words. */
export const azuread = dumpDialect({
  name: "azuread",
  opening: /^(?:=+ )?Begin AzureAD Re(?:quest|sponse)/,
  preamble: new RegExp(`^(?:Request ID: |${METHOD} http\\S+$)`),
  closing: /^=+ End AzureAD/,
  promises: (line) => line.includes("Begin AzureAD"),
  title(text) {
    const [, method, url] = ASKED.exec(text) ?? [];
    return { pairId: /^Request ID: (\S+)/m.exec(text)?.[1], method, url };
  },
});
