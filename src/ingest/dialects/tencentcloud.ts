import { detach } from "../../model/text.js";
import type { Dialect } from "../http/dialect.js";
import { bodyOf, callOf, messageOf, requestOf, responseOf } from "../http/message.js";

const OPENING = /^#{6}\[\w+\]tencentcloud-sdk-go: \[(\w*)\], request: /;
const BETWEEN = /, \(host \[?([^\s\],]*)\]?, region:[^)]{0,80}\)(; response:)?/;
const END = /(?:; error:.{0,2000})?,cost \S+$/;

/** One line holds a whole call. It shows no method or status: the API takes POSTs to `/`, and answers all with 200. */
export const tencentcloud: Dialect = {
  name: "tencentcloud",
  opening: OPENING,
  read(entry, outlet) {
    const text = detach(entry.lines.join("\n").trimEnd());
    const [lead = "", action] = OPENING.exec(text) ?? [];
    const between = BETWEEN.exec(text);
    if (!between) return false;
    const call = { ...callOf(entry.fields, outlet.provider), action };
    const sent = bodyOf(text.slice(lead.length, between.index), []);
    const returned = bodyOf(text.slice(between.index + between[0].length).replace(END, ""), []);
    outlet.exchange(
      requestOf(messageOf(entry, call, sent), "POST", between[1] ? `https://${between[1]}/` : "/"),
      between[2] ? responseOf(messageOf(entry, call, returned), "200") : undefined,
    );
    return true;
  },
};
