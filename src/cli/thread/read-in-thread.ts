import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { InputError } from "../../model/errors.js";
import type { FileListener, FileSummary } from "../../scan/scan.js";
import { tuneEngine } from "../engine.js";
import { unpackEvents } from "./packing.js";
import type { Batch, ReaderThreadData, ReaderThreadMessage } from "./protocol.js";

/** Events are posted almost immediately, so the thread needs only a small young generation. */
const YOUNG_HEAP_MB = 6;

function sharedNumber(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
}

function deliver({ secrets, events, bytes }: Batch, listener: FileListener): void {
  for (const { value, lead } of secrets) listener.secret(value, lead);
  unpackEvents(events, listener.event);
  listener.bytes?.(bytes);
}

/** Reads a file in a second thread, while this thread analyses its events. */
export async function readInThread(
  path: string,
  secretNames: string[] | undefined,
  listener: FileListener,
): Promise<FileSummary> {
  const threadData: ReaderThreadData = { path, secretNames, backlog: sharedNumber(), tuned: sharedNumber() };
  // The build puts `worker.js` beside the program's bundle.
  const worker = new Worker(new URL("worker.js", import.meta.url), {
    workerData: threadData,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });
  try {
    for await (const [message] of on(worker, "message", { close: ["exit"] }) as AsyncIterable<[ReaderThreadMessage]>) {
      if ("summary" in message) return message.summary;
      if ("inputError" in message) throw new InputError(message.inputError);
      if ("loaded" in message) {
        // Setting the flags before the thread starts would be safe too, but the thread would load more slowly.
        tuneEngine(true);
        Atomics.store(threadData.tuned, 0, 1);
        Atomics.notify(threadData.tuned, 0);
        continue;
      }
      if ("plan" in message) {
        await listener.plan?.(message.plan, { file: path, line: message.lastLine });
        continue;
      }
      deliver(message.batch, listener);
      Atomics.sub(threadData.backlog, 0, message.batch.weight);
      Atomics.notify(threadData.backlog, 0);
    }
    throw new Error("the reading thread stopped before the end of the file");
  } finally {
    await worker.terminate();
  }
}
