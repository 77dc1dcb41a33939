import type { FileSummary } from "../../scan/scan.js";
import type { PackedEvents } from "./packing.js";

/** What the reading thread is started with. */
export interface Order {
  path: string;
  secretNames: string[] | undefined;
  /** One shared counter: the weight of the batches that have been posted and not yet taken. */
  backlog: Int32Array;
}

/** What it has found since its last batch. */
export interface Batch {
  secrets: { value: string; lead: string | undefined }[];
  events: PackedEvents;
  /** The bytes read, as stored. */
  bytes: number;
  /** The characters of text that it was made from. */
  weight: number;
}

/** Batches and recorded plans, and then one of the other two. A refusal is the message of an `InputError`. */
export type Message =
  { batch: Batch } | { plan: string[]; lastLine: number } | { summary: FileSummary } | { refusal: string };
