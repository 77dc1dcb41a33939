// Reads remarks: lines that are not errors themselves, but may explain a later error.

import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { unescapeGo } from "./scanner.js";

const MAX_REMARK_LENGTH = 2_000;
/** The fields that the plugin SDK adds to every entry. */
const SDK_LOG_FIELD = /:? (?:tf_\w+|@\w+|timestamp)=(?:"[^"]*"|\S*)/g;
const REMOTE_EXIT = /^remote command exited with '([1-9]\d{0,2})': (.*)/;
/** What a provisioner prints before the command's own output. */
const PROVISIONER_ROUTINE =
  /^(?:Executing: |Connect(?:ing to remote host|ed!)| {2}[A-Z][\w ]{2,20}: |\(output suppressed|\s*$)/;
const FAILED_CALL = /^plugin6?\.\(\*GRPCProvider\)\.(?!Stop|Close)(\w+): error="(?!.*Unimplemented)(.*)"$/;

/** The remark for an entry that a provider logged at level ERROR. */
export function providerRemark(entry: string, provider: string, at: Moment): LogEvent {
  const own = detach(entry.slice(0, MAX_REMARK_LENGTH));
  const field = (name: string): string | undefined => new RegExp(` ${name}=(\\S+)`).exec(own)?.[1];
  const text = own.replace(SDK_LOG_FIELD, "").replace(/^\[ERROR\]:? */, "");
  const [rpcId, resourceType] = [field("tf_req_id"), field("tf_resource_type")];
  return { type: "remark", remark: { source: "provider", text, provider, rpcId, resourceType, at } };
}

/** The remark, if any, for a line that a resource's provisioner printed to the console. */
export function provisionerRemarks(address: string, output: string, at: Moment): LogEvent[] {
  if (PROVISIONER_ROUTINE.test(output)) return [];
  const text = detach(output.slice(0, MAX_REMARK_LENGTH).trim());
  return [{ type: "remark", remark: { source: "output", text, address: detach(address), at } }];
}

/** Reads core's entries about a failed remote command, and about a call that did not reach a provider. */
export function readCoreRemark(message: string, now: () => Moment): LogEvent | undefined {
  if (!message.startsWith("remote command ") && !message.startsWith("plugin")) return undefined;
  const own = detach(message.slice(0, MAX_REMARK_LENGTH));
  const [, status, command] = REMOTE_EXIT.exec(own) ?? [];
  if (status)
    return { type: "remark", remark: { source: "exit", text: `${command} exited with ${status}`, at: now() } };
  const [, call, reason = ""] = FAILED_CALL.exec(own) ?? [];
  return call
    ? { type: "remark", remark: { source: "rpc", text: `${call}: ${unescapeGo(reason)}`, at: now() } }
    : undefined;
}
