// The reading thread: it turns a file into events, and posts them in batches.
import { parentPort, workerData } from "node:worker_threads";
import { fileSource } from "../../ingest/input/source.js";
import { readLinesAndPlans } from "../../ingest/plan/recorded.js";
import { LogReader } from "../../ingest/reader.js";
import { SecretFinder } from "../../ingest/secrets/finder.js";
import { InputError } from "../../model/errors.js";
import type { FileSummary } from "../../scan/scan.js";
import { packEvent } from "./packing.js";
import type { Batch, ReaderThreadData, ReaderThreadMessage } from "./protocol.js";

/** Small enough that a batch is posted before a garbage collection has to copy its events. */
const BATCH_CHARACTERS = 200_000;
/** A plan is slow to read and an apply is slow to analyse, so each thread needs room to run ahead of the other. */
const MAX_BACKLOG_CHARACTERS = 24_000_000;

const { path, secretNames, backlog, tuned }: ReaderThreadData = workerData;
const emptyBatch = (): Batch => ({ secrets: [], events: [], bytes: 0, weight: 0 });
let batch = emptyBatch();
let characters = 0;

function post(message: ReaderThreadMessage): void {
  parentPort?.postMessage(message);
}

function postBatch(): void {
  batch.weight = characters;
  let waiting = Atomics.add(backlog, 0, batch.weight) + batch.weight;
  post({ batch });
  batch = emptyBatch();
  characters = 0;
  for (; waiting > MAX_BACKLOG_CHARACTERS; waiting = Atomics.load(backlog, 0)) Atomics.wait(backlog, 0, waiting);
}

async function readLogFile(): Promise<FileSummary> {
  const finder = new SecretFinder((value, lead) => void batch.secrets.push({ value, lead }), secretNames);
  const reader = new LogReader((event, unit) => packEvent(event, unit, batch.events), finder);
  let truncated = false;
  reader.begin(path);
  await readLinesAndPlans(await fileSource(path), {
    onLine(line) {
      reader.read(line);
      characters += line.length + 1;
      if (characters < BATCH_CHARACTERS) return;
      reader.deliver();
      postBatch();
    },
    async onPlan(plan) {
      reader.deliver();
      postBatch();
      post({ plan, lastLine: reader.line });
    },
    onOverlong: () => reader.skip(),
    onBytes: (count) => (batch.bytes += count),
    onCut: () => (truncated = true),
  });
  reader.end();
  postBatch();
  return { file: path, lines: reader.line, recognised: reader.recognised, truncated };
}

post({ loaded: true });
Atomics.wait(tuned, 0, 0);
readLogFile().then(
  (summary) => post({ summary }),
  (error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    post({ inputError: error.message });
  },
);
