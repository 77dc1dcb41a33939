import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError } from "../../model/errors.js";
import type { FileListener, FileSummary } from "../../scan/scan.js";
import { tuneEngine } from "../engine.js";
import { unpackEvents } from "./packing.js";
import type { Batch, Message, Order } from "./protocol.js";

/** Events leave the thread at once, so it needs little room for young objects. */
const YOUNG_HEAP_MB = 6;

function deliver({ secrets, events, bytes }: Batch, listener: FileListener): void {
  for (const { value, lead } of secrets) listener.secret(value, lead);
  unpackEvents(events, listener.event);
  listener.bytes?.(bytes);
}

/** Reads a file in a second thread, while this one judges its events. */
export async function readInThread(
  path: string,
  secretNames: string[] | undefined,
  listener: FileListener,
): Promise<FileSummary> {
  const order: Order = { path, secretNames, backlog: new Int32Array(new SharedArrayBuffer(4)) };
  // The build puts `worker.js` beside the program's bundle.
  const worker = new Worker(new URL("worker.js", import.meta.url), {
    workerData: order,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  worker.once("online", tuneEngine);
  try {
    for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<[Message]>) {
      if ("summary" in message) return message.summary;
      if ("refusal" in message) throw new InputError(message.refusal);
      if ("plan" in message) {
        await listener.plan?.(message.plan, { file: path, line: message.lastLine });
        continue;
      }
      deliver(message.batch, listener);
      Atomics.sub(order.backlog, 0, message.batch.weight);
      Atomics.notify(order.backlog, 0);
    }
    throw new Error("the reading thread stopped before the end of the file");
  } finally {
    await worker.terminate();
  }
}
