import type { Body, Response } from "../model/exchange.js";
import { detach } from "../model/text.js";
import { objectPathOf, type RecordedCall, resourceKeyOf } from "./call.js";

/** The parts of a response that are kept. */
export interface RecordedResponse {
  line: number;
  body: Body;
  /** The values of its headers that may be settings. */
  headers: string[];
}

/** A resource may read its object in several parts, such as its tags and its policy. */
const MAX_READS_PER_WRITER = 24;
const LONGEST_BODY = 256 * 1024;

/** Records what a run read back after its writes: the last response to each read by a resource that wrote. */
export class Outcomes {
  private readonly responses = new Map<RecordedCall, RecordedResponse>();
  /** Keyed by resource, or by object path for a write with no resource. */
  private readonly reads = new Map<string, Set<RecordedCall>>();

  wrote(call: RecordedCall): void {
    const key = call.address ? resourceKeyOf(call) : objectPathOf(call);
    if (!this.reads.has(key)) this.reads.set(key, new Set());
  }

  /** Records a successful response that is reliably matched to the call. */
  recordResponse(call: RecordedCall, { at, body, headers }: Response, isWrite: boolean): void {
    if (body.text.length > LONGEST_BODY || at.line < (this.responses.get(call)?.line ?? 0)) return;
    const keys = isWrite ? [] : [resourceKeyOf(call), ...(call.method === "GET" ? [objectPathOf(call)] : [])];
    let isWanted = isWrite;
    for (const reads of keys.map((key) => this.reads.get(key))) {
      if (reads && reads.size < MAX_READS_PER_WRITER) reads.add(call);
      isWanted ||= reads?.has(call) === true;
    }
    if (!isWanted) return;
    const values = headers.flatMap(([name, value]) => (/^(?:date|content-length)$/i.test(name) ? [] : detach(value)));
    this.responses.set(call, { line: at.line, body: { text: detach(body.text), state: body.state }, headers: values });
  }

  /** The responses to the reads that followed a write, or else the write's own response. */
  after(write: RecordedCall): RecordedResponse[] {
    const reads = new Set(
      [resourceKeyOf(write), objectPathOf(write)].flatMap((key) => [...(this.reads.get(key) ?? [])]),
    );
    const responsesTo = (calls: RecordedCall[]): RecordedResponse[] =>
      calls.flatMap((call) => this.responses.get(call) ?? []);
    const later = responsesTo([...reads].filter(({ line }) => line > write.line));
    return later.length ? later : responsesTo([write]);
  }
}
