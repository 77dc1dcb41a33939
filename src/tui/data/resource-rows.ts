import { waitText } from "../../detectors/wait-text.js";
import { type Finding, POINTS } from "../../model/finding.js";
import type { InFlight, Operation } from "../../model/operation.js";
import type { Position } from "../../model/position.js";
import type { ApplyTraces } from "../../model/trace.js";
import { stringify } from "../../model/value.js";
import type { Redacted, Redactor } from "../../redact/redactor.js";
import { type ValueRow, valueRowsOf } from "../../scan/values.js";
import { type OperationSpan, Timeline } from "../../stats/stats.js";
import { Listing, type RowComparator, searchingLines } from "../state/listing.js";
import { PendingRows } from "../state/pending-rows.js";
import type { FindingRows } from "./finding-rows.js";
import { SpillStore } from "./spill-store.js";

export interface ResourceRow extends OperationSpan {
  /** For an operation in progress: what it is waiting for. */
  why?: string;
  /** Set once the operation has closed. */
  operationId?: number;
}

export type ShownValue = Redacted<ValueRow>;

export function linesOfValue(row: ShownValue): string[] {
  const points = POINTS.flatMap((point) => [stringify(row[point].value) ?? "", row[point].field ?? ""]);
  return [row.attribute, ...points];
}

/** The action on a resource, as one word. */
export function actionWordOf({ kind, action }: OperationSpan): string {
  return kind === "refresh" ? kind : (action?.toLowerCase() ?? "");
}

const resourceRowKey = ({ kind, unit, address }: InFlight | OperationSpan): string => `${kind} ${unit} ${address}`;

/** The changes, refreshes and data source reads so far. */
export class ResourceRows {
  readonly listing: Listing<ResourceRow>;
  readonly timeline = new Timeline();
  private readonly pending: PendingRows<ResourceRow>;
  private readonly values = new SpillStore<ValueRow[]>();
  /** Slots in `values`, keyed by operation id. */
  private readonly slots = new Map<number, number>();

  constructor(
    private readonly redactor: Redactor,
    order: RowComparator<Position>,
    private readonly findings: FindingRows,
  ) {
    this.listing = new Listing<ResourceRow>(
      order,
      searchingLines((row) => this.linesOf(row)),
    );
    this.pending = new PendingRows(this.listing);
  }

  add(operation: Operation, traces: ApplyTraces, findings: readonly Finding[]): void {
    const { id: operationId } = operation;
    if (operation.kind === "apply")
      this.slots.set(operationId, this.values.put(valueRowsOf(operation, traces, findings)));
    const span = this.timeline.operation(operation);
    if (span) this.pending.settle(resourceRowKey(span), Object.assign(span, { operationId }));
  }

  showInFlight(works: readonly InFlight[]): void {
    // A TF_LOG_PATH file has no line for an operation's end, so the row may stay in progress long after its last
    // response.
    for (const row of this.pending.listed)
      row.why = "no request is pending, but the log does not show that the operation has ended";
    for (const work of works) this.show(work);
  }

  private show(work: InFlight): void {
    const { kind, unit, address, action, exchanges, wait } = work;
    const why = waitText(wait, address);
    const { file, line, time: start = 0 } = work.start ?? exchanges[0]?.request.at ?? wait.at;
    if (!address) return;
    const place = { file, line, endLine: Number.POSITIVE_INFINITY };
    const counts = { run: 0, requests: exchanges.length, retries: [], throttled: 0, failed: false };
    const spent = { api: 0, backoff: 0, polling: 0 };
    const end = start + (wait.elapsed ?? 0);
    this.pending.show(resourceRowKey(work), {
      kind,
      unit,
      address,
      action,
      ...place,
      ...counts,
      ...spent,
      start,
      end,
      why,
    });
  }

  finish(): void {
    this.pending.clear();
    this.listing.filter(this.listing.query.text);
  }

  valuesOf({ operationId = -1 }: ResourceRow): ShownValue[] {
    const slot = this.slots.get(operationId);
    return slot === undefined ? [] : this.values.get(slot).map((row) => this.redacted(row));
  }

  /**
   * Redacts the values like a finding's, because a value may be secret only by its attribute's name or sensitive mark.
   */
  private redacted(row: ValueRow): ShownValue {
    const { attribute, sensitive } = row;
    const values = Object.fromEntries(POINTS.map((point) => [point, row[point].value]));
    const asFinding = { rule: "", severity: "info" as const, message: "", advice: "", evidence: [] };
    const hidden = this.redactor.finding({ ...asFinding, attribute, sensitive, ...values });
    const points = Object.fromEntries(POINTS.map((point) => [point, { ...row[point], value: undefined }]));
    const shown = this.redactor.data({ ...row, ...points });
    for (const point of POINTS) shown[point].value = hidden[point];
    return shown;
  }

  private linesOf(row: ResourceRow): string[] {
    const { unit = "", address, failed, retries, why } = row;
    const marks = [
      failed && "failed",
      retries.length && "retried",
      why && "waiting",
      this.findings.of(row)[0]?.severity,
    ];
    return [
      this.redactor.text(`${unit} ${address}`),
      actionWordOf(row),
      marks.filter(Boolean).join(" "),
      ...this.valuesOf(row).flatMap(linesOfValue),
    ];
  }
}
