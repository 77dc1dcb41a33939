import { dumpDialect, RULE } from "../http/dump.js";

const TITLE = /^-+ Scaleway SDK RE(?:QUEST|SPONSE) (\d+(?: \(\w+\))?) :/;

/** Both dumps carry the call's number. */
export const scaleway = dumpDialect({
  name: "scaleway",
  opening: TITLE,
  closing: RULE,
  promises: (line) => TITLE.test(line),
  title: (text) => ({ pairId: `scaleway ${TITLE.exec(text)?.[1]}` }),
});
