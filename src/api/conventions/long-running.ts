import { type Exchange, headerOf, type Response } from "../../model/exchange.js";
import { isJsonObject, type JsonObject, textOf } from "../../model/value.js";
import { parseBody } from "../body/document.js";
import { splitUrl } from "../url.js";

const POLL_PATH = /\/(?:async)?operation(?:s|Results|Statuses)\//i;

/** The body, if it describes a long-running operation and not the object that was written. */
export function operationIn(response: Response): JsonObject | undefined {
  if (!/operation|"done"/i.test(response.body.text.slice(0, 600))) return undefined;
  const json = parseBody(response.body)?.json;
  if (!isJsonObject(json)) return undefined;
  return textOf(json.kind).endsWith("#operation") || /(?:^|\/)operations\//.test(textOf(json.name)) ? json : undefined;
}

export function isPoll({ request }: Pick<Exchange, "request">): boolean {
  return POLL_PATH.test(request.path);
}

/** The paths that a response says to poll. */
export function pollPathsOf(response: Response): string[] {
  const urls = ["azure-asyncoperation", "location", "operation-location"].flatMap(
    (name) => headerOf(response, name) ?? [],
  );
  return urls.map((url) => splitUrl(url).target.split("?", 1)[0] ?? "");
}
