import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";

/** The message under which a provider's SDK logs each error that it returns. */
export const PROVIDER_ERROR = "Response contains error diagnostic";

/** Reads a `PROVIDER_ERROR` entry. Core logs only an error's summary, so a log file has the detail nowhere else. */
export function readProviderError(fields: ReadonlyMap<string, string>, at: Moment): LogEvent {
  const field = (name: string): string => detach(fields.get(name) ?? "").trim();
  const dataSource = field("tf_data_source_type");
  return {
    type: "error",
    diagnostic: {
      summary: field("diagnostic_summary") || "The provider returned an error",
      detail: field("diagnostic_detail"),
      rpc: { id: field("tf_req_id"), name: field("tf_rpc"), resourceType: dataSource || field("tf_resource_type") },
      source: "provider",
      at,
    },
  };
}
