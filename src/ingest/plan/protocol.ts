import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { decode } from "@msgpack/msgpack";
import { parseWholeJson } from "../../api/body/json.js";
import type { ProtocolChange } from "../../model/change.js";
import { codeOf, InputError } from "../../model/errors.js";
import { LIMITS } from "../../model/limits.js";
import { valueAt } from "../../model/path.js";
import { is, numberFrom, UNKNOWN, UNLOGGED, type Value } from "../../model/value.js";
import { describeFileError } from "../input/source.js";
import type { SecretFinder } from "../secrets/finder.js";

const DUMP_NAME = /^(\d+)_(\w+?)_(?:Request|Response)_(\w+)\.(msgpack|json)$/;

interface ProtocolDump {
  file: string;
  time: number;
  rpc: string;
  field: string;
  value: Value;
}

function fromDecoded(data: unknown, depth = 0): Value {
  if (depth > LIMITS.nesting || data === undefined || data instanceof Uint8Array) return UNLOGGED;
  if (typeof data === "bigint") return numberFrom(String(data));
  if (data === null || typeof data === "string" || typeof data === "number" || typeof data === "boolean") return data;
  if (Array.isArray(data)) {
    // A value of dynamic type is encoded as a pair: its type, as bytes, and the value.
    if (data.length === 2 && data[0] instanceof Uint8Array) return fromDecoded(data[1], depth + 1);
    return { kind: "list", items: data.map((item) => fromDecoded(item, depth + 1)) };
  }
  // Terraform's unknown values are MessagePack extensions.
  if (Object.getPrototypeOf(data) !== Object.prototype) return UNKNOWN;
  const entries = new Map(Object.entries(data as object).map(([key, member]) => [key, fromDecoded(member, depth + 1)]));
  return { kind: "object", entries };
}

function decoded(bytes: Buffer, extension: string | undefined): Value {
  try {
    return fromDecoded(extension === "json" ? parseWholeJson(bytes.toString()) : decode(bytes, { useBigInt64: true }));
  } catch {
    // Calls made in the same instant overwrite each other's files, which can corrupt a dump.
    return UNLOGGED;
  }
}

/** The number of top-level values that two states share. Zero if their ids or names differ. */
function sharedValueCount(planned: Value, other: Value): number {
  if (!is(planned, "object") || !is(other, "object") || planned.entries.size !== other.entries.size) return 0;
  let shared = 0;
  for (const [name, value] of planned.entries) {
    if (!other.entries.has(name)) return 0;
    if (typeof value !== "string" || !value) continue;
    if (value === other.entries.get(name)) shared++;
    else if (name === "id" || name === "name") return 0;
  }
  return shared;
}

function bestMatchingDump(planned: Value, candidates: ProtocolDump[]): ProtocolDump | undefined {
  const scores = candidates.map((dump) => sharedValueCount(planned, dump.value));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  const fitting = candidates.filter((_, index) => scores[index] === best);
  const sameObject = typeof valueAt(planned, ["id"]) === "string";
  return best > 0 && (fitting.length === 1 || sameObject) ? fitting[0] : undefined;
}

/** Reads the folder of `TF_LOG_SDK_PROTO_DATA_DIR`, and returns the states of each change that was applied. */
export async function readProtocolDumps(folder: string, finder: SecretFinder): Promise<ProtocolChange[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (codeOf(error) !== "ENOTDIR") throw describeFileError(folder, error);
    throw new InputError(`${folder} is a file. Pass --proto-dir the folder that TF_LOG_SDK_PROTO_DATA_DIR was set to.`);
  });
  const dumps: ProtocolDump[] = [];
  let found = false;
  for (const name of names.sort()) {
    const [, time, rpc = "", field = "", extension] = DUMP_NAME.exec(name) ?? [];
    if (!time) continue;
    found = true;
    const file = join(folder, name);
    const bytes = await readFile(file).catch((error: unknown) => {
      throw describeFileError(file, error);
    });
    const value = decoded(bytes, extension);
    finder.inValue(value);
    if (rpc.endsWith("ResourceChange") && field.endsWith("State"))
      dumps.push({ file, time: Number(time), rpc, field, value });
  }
  if (!found)
    throw new InputError(
      `${folder} holds no protocol dumps. Set TF_LOG_SDK_PROTO_DATA_DIR to this folder during the apply.`,
    );
  const [priors, results] = ["PriorState", "NewState"].map((field) => dumps.filter((dump) => dump.field === field));
  return dumps
    .filter(({ rpc, field, value }) => rpc === "ApplyResourceChange" && field === "PlannedState" && is(value, "object"))
    .map(({ file, time, value }) => {
      const prior = bestMatchingDump(value, priors?.filter((dump) => dump.time <= time).reverse() ?? []);
      const stored = bestMatchingDump(value, results?.filter((dump) => dump.time >= time) ?? []);
      const isCreate = is(valueAt(value, ["id"]), "unknown");
      return {
        prior: isCreate ? null : (prior?.value ?? UNLOGGED),
        planned: value,
        stored: stored?.value ?? UNLOGGED,
        plannedFile: file,
        storedFile: stored?.file,
      };
    });
}
