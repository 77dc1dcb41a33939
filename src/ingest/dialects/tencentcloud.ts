import { detach } from "../../model/text.js";
import type { Dialect } from "../http/dialect.js";
import { callFromFields, httpMessageOf, loggedBodyOf, requestOf, responseOf } from "../http/message.js";

const TENCENTCLOUD_OPENING = /^#{6}\[\w+\]tencentcloud-sdk-go: \[(\w*)\], request: /;
const HOST_SECTION = /, \(host \[?([^\s\],]*)\]?, region:[^)]{0,80}\)(; response:)?/;
const ERROR_AND_COST_SUFFIX = /(?:; error:.{0,2000})?,cost \S+$/;

/** One line holds a whole call, without method or status: the API takes only POSTs to `/` and always returns 200. */
export const tencentcloud: Dialect = {
  name: "tencentcloud",
  opening: TENCENTCLOUD_OPENING,
  read(entry, outlet) {
    const text = detach(entry.lines.join("\n").trimEnd());
    const [prefix = "", action] = TENCENTCLOUD_OPENING.exec(text) ?? [];
    const hostSection = HOST_SECTION.exec(text);
    if (!hostSection) return false;
    const call = { ...callFromFields(entry.fields, outlet.provider), action };
    const sent = loggedBodyOf(text.slice(prefix.length, hostSection.index), []);
    const returned = loggedBodyOf(
      text.slice(hostSection.index + hostSection[0].length).replace(ERROR_AND_COST_SUFFIX, ""),
      [],
    );
    outlet.exchange(
      requestOf(httpMessageOf(entry, call, sent), "POST", hostSection[1] ? `https://${hostSection[1]}/` : "/"),
      hostSection[2] ? responseOf(httpMessageOf(entry, call, returned), "200") : undefined,
    );
    return true;
  },
};
