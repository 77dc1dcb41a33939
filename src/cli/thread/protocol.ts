import type { FileSummary } from "../../scan/scan.js";
import type { PackedEvents } from "./packing.js";

/** The arguments of the reading thread. */
export interface ReaderThreadData {
  path: string;
  secretNames: string[] | undefined;
  /** A counter shared by both threads: the total weight of the batches that are posted but not yet processed. */
  backlog: Int32Array;
  /** Shared by both threads: 0 until the main thread has set V8's flags, then 1. */
  tuned: Int32Array;
}

/** What the reading thread has found since its last batch. */
export interface Batch {
  secrets: { value: string; lead: string | undefined }[];
  events: PackedEvents;
  /** The number of bytes read from the file, before any decompression. */
  bytes: number;
  /** The number of characters of log text that the batch was made from. */
  weight: number;
}

/**
 * The thread posts `loaded` and waits for `tuned`. It then posts any number of batches and recorded plans, and finally
 * a summary or the message of an `InputError`.
 */
export type ReaderThreadMessage =
  | { loaded: true }
  | { batch: Batch }
  | { plan: string[]; lastLine: number }
  | { summary: FileSummary }
  | { inputError: string };
