import { partsOf } from "../../model/address.js";
import type { Remark } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { containsWhole } from "../../model/text.js";
import { serves } from "../attribution/candidates.js";
import type { OpenOperation } from "../open-operation.js";

/** How many of the providers' and core's remarks are kept, and of how many resources the provisioners' output. */
const RECENT_REMARKS = 200;
/** A provisioner's last lines are where it says why it failed. */
const OUTPUT_LINES = 3;
/** A remark that names no resource is taken to be about an error only this close to it. */
const NEAR_MS = 1_000;

function isNear({ at }: Remark, { file, line, time }: Moment): boolean {
  if (at.time !== undefined && time !== undefined) return Math.abs(time - at.time) <= NEAR_MS;
  return at.file === file && at.line <= line && line - at.line <= 10;
}

/** Keeps a run's latest remarks, and finds those that are about an operation that failed or is waiting. */
export class Remarks {
  private readonly recent: Remark[] = [];
  private readonly outputs = new Map<string, Remark[]>();

  add(remark: Remark): void {
    const { recent, outputs } = this;
    const { address } = remark;
    if (!address) {
      if (recent.push(remark) > RECENT_REMARKS) recent.shift();
      return;
    }
    const lines = [...(outputs.get(address) ?? []), remark].slice(-OUTPUT_LINES);
    outputs.delete(address);
    outputs.set(address, lines);
    for (const oldest of outputs.keys()) if (outputs.size > RECENT_REMARKS) outputs.delete(oldest);
  }

  /** The last call of core that did not reach its provider. */
  get failedCall(): Remark | undefined {
    return this.recent.findLast(({ source }) => source === "rpc");
  }

  about(open: OpenOperation): Remark[] {
    const { address = "" } = open.state;
    return [...this.recent.filter((remark) => this.isAbout(remark, open)), ...(this.outputs.get(address) ?? [])];
  }

  private isAbout(remark: Remark, { state, rpcId: ownRpc, provider: ownProvider }: OpenOperation): boolean {
    const { address, errors, objectId = "", start, end } = state;
    const { source, provider = "", rpcId, resourceType, text, at } = remark;
    const isNearError = errors.some((error) => isNear(remark, error.at)) || (!!end && isNear(remark, end));
    if (source === "exit") return isNearError && errors.some(({ summary }) => summary.includes("provisioner"));
    // An interrupt makes the call that was open fail, which shows what the run was waiting for.
    if (!address && state.interruptedAt) return source === "rpc";
    // An error of the whole run, such as a provider that does not start, is printed only when the run ends.
    if (!address)
      return errors.some(({ summary, detail }) => /plugin|provider/i.test(summary + detail))
        ? this.isOfNamedProvider(remark, state)
        : isNearError;
    if (source === "rpc") return isNearError;
    const rpc = ownRpc ?? errors.find((error) => error.rpc?.id)?.rpc?.id;
    if (rpcId && rpc) return rpcId === rpc;
    if (!serves(provider, ownProvider) || (resourceType ?? partsOf(address).type) !== partsOf(address).type)
      return false;
    const isDuring = !start || start.file !== at.file || at.line > start.line;
    return isDuring && (isNearError || (objectId.length > 3 && containsWhole(text, objectId)));
  }

  private isOfNamedProvider({ source, provider = "", rpcId }: Remark, { errors }: OpenOperation["state"]): boolean {
    if (source === "rpc") return true;
    return errors.some(({ summary, detail, vertex, rpc }) =>
      rpcId && rpc?.id
        ? rpcId === rpc.id
        : containsWhole(`${summary} ${detail} ${vertex}`.replaceAll("-provider-", " "), provider),
    );
  }
}
