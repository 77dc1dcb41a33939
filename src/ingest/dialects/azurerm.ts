import { dumpDialect } from "../http/dump.js";

/** go-azure-helpers and go-autorest. A response's title repeats its request's URL. */
export const azurerm = dumpDialect({
  name: "azurerm",
  opening: /^(?:Azure\w{0,10}|GoAutorest) (?:Request|Response for \S+): ?$/,
  title: (text) => ({ url: / for (\S+):/.exec(text)?.[1] }),
});
