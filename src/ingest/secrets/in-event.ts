import type { Inconsistency } from "../../model/diagnostic.js";
import type { LogEvent } from "../../model/event.js";
import { lastName } from "../../model/path.js";
import { UNLOGGED } from "../../model/value.js";
import type { SecretFinder } from "./finder.js";

function inInconsistency(inconsistency: Inconsistency | undefined, finder: SecretFinder): void {
  for (const { path, was, now, kind, text } of inconsistency?.problems ?? []) {
    if (kind === "other") finder.inText(text);
    if (was) finder.inValue(was, lastName(path));
    if (now) finder.inValue(now, lastName(path));
  }
}

/** Every event passes through here when it leaves ingest, so individual readers need not search for secrets. */
export function findSecretsInEvent(event: LogEvent, finder: SecretFinder): void {
  switch (event.type) {
    case "request": {
      const { headers, body, path, query, call } = event.request;
      finder.inHeaders(headers);
      if (query) finder.inText(`?${query}`);
      finder.inBody(body, path, call.action);
      finder.withheld.request(event.request);
      break;
    }
    case "response":
      finder.inHeaders(event.response.headers);
      finder.inBody(
        event.response.body,
        event.response.target ?? "",
        event.response.call.action,
        event.response.status,
      );
      break;
    case "planned":
      if (event.change.source === "console") finder.withheld.planned(event.change.planned);
      for (const value of [event.change.prior, event.change.planned, event.change.stored, event.change.imported]) {
        finder.inValue(value ?? UNLOGGED);
      }
      break;
    case "warning":
      inInconsistency(event.inconsistency, finder);
      break;
    case "error":
      finder.inText(`${event.diagnostic.summary}\n${event.diagnostic.detail}`);
      inInconsistency(event.diagnostic.inconsistency, finder);
      break;
    case "panic":
      finder.inText(event.panic.message);
      break;
    case "remark":
      finder.inText(event.remark.text);
      break;
    case "note":
      finder.inText(event.note.message);
      break;
    default:
  }
}
