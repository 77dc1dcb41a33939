import type { Exchange } from "../../model/exchange.js";
import type { InFlight } from "../../model/operation.js";
import type { Position } from "../../model/position.js";
import { type ExchangeRecord, type Redacted, Redactor } from "../../redact/redactor.js";
import { ExchangeTable } from "../../report/http-text.js";
import { EXCHANGE_FIELDS, exchangeHas } from "../../report/search/exchange.js";
import type { Query } from "../../report/search/query.js";
import { countUpTo } from "../sorted.js";
import { Listing, type RowComparator } from "../state/listing.js";
import { PendingRows } from "../state/pending-rows.js";
import { type ExchangeRow, rowOf, withoutParsedBodies } from "./exchange-row.js";
import { SpillStore } from "./spill-store.js";

/**
 * How many earlier requests are searched for a response's exchange. Beyond that, a finding is shown without its bodies.
 */
const MAX_SEARCHED_ROWS = 5_000;

const MAX_CACHED_RECORDS = 32;

type ResourcePosition = Position & { unit?: string; address?: string | null };

const exchangeRowKey = ({ request: { at } }: Exchange): string => `${at.line} ${at.file}`;

/** The exchanges so far. Each has a row in memory, and its full content in a `SpillStore`. */
export class RequestRows {
  readonly listing: Listing<ExchangeRow>;
  readonly table = new ExchangeTable();
  private readonly store = new SpillStore<Exchange>();
  private readonly pending: PendingRows<ExchangeRow>;
  private readonly inFlight = new WeakMap<ExchangeRow, Exchange>();
  private readonly unanswered = new Map<Exchange, InFlight>();
  /** A cache of recently shown records, cleared whenever a new secret is found. */
  private readonly records = new Map<ExchangeRow, Redacted<ExchangeRecord>>();
  private knownSecrets = 0;
  private readonly rawRedactor = new Redactor({ showSecrets: true });

  constructor(
    private readonly redactor: Redactor,
    private readonly order: RowComparator<Position>,
    /** With --anonymize, the displayed text has aliases that the raw text lacks. */
    private readonly isAnonymized: boolean,
  ) {
    this.listing = new Listing<ExchangeRow>(order, {
      fields: EXCHANGE_FIELDS,
      matches: (row, query) => this.matches(row, query),
    });
    this.pending = new PendingRows(this.listing);
  }

  add(exchange: Exchange): void {
    const row = rowOf(exchange, this.store.put(withoutParsedBodies(exchange)));
    this.table.measure(row);
    this.unanswered.delete(exchange);
    this.pending.settle(exchangeRowKey(exchange), row);
  }

  /** Lists the exchanges of operations in progress, and updates earlier rows whose responses have since arrived. */
  showInFlight(works: readonly InFlight[]): void {
    for (const [exchange, work] of this.unanswered) if (exchange.response) this.show(exchange, work);
    for (const work of works) for (const exchange of work.exchanges) this.show(exchange, work);
  }

  finish(): void {
    this.pending.clear();
    // The search is repeated, because it may have matched a secret that was not yet known.
    this.listing.filter(this.listing.query.text);
  }

  isWaiting(row: ExchangeRow): boolean {
    return !row.responseLine && this.inFlight.has(row);
  }

  recordOf(row: ExchangeRow): Redacted<ExchangeRecord> {
    const { registry } = this.redactor;
    if (this.knownSecrets !== registry.size || this.records.size > MAX_CACHED_RECORDS) this.records.clear();
    this.knownSecrets = registry.size;
    const record = this.records.get(row) ?? this.redactor.exchange(this.exchangeOf(row));
    // Caching would be wrong for an exchange in progress, which changes, and for aliases, which can appear without a
    // new secret.
    if (!this.inFlight.has(row) && !this.isAnonymized) this.records.set(row, record);
    return record;
  }

  /** The exchange whose request or response starts at a position. */
  at(at: Position): ExchangeRow | undefined {
    const { all } = this.listing;
    const end = countUpTo(all, (row) => this.order(row, at) <= 0);
    return all
      .slice(Math.max(0, end - MAX_SEARCHED_ROWS), end)
      .findLast((row) => row.file === at.file && (row.line === at.line || row.responseLine === at.line));
  }

  /**
   * The exchanges of a row's resource, from that row on. The unit must match too, because Terragrunt units can share an
   * address.
   */
  of(from: ResourcePosition, endLine = Number.POSITIVE_INFINITY): ExchangeRow[] {
    const { all } = this.listing;
    const start = countUpTo(all, (row) => this.order(row, from) < 0);
    const end = countUpTo(all, (row) => this.order(row, { file: from.file, line: endLine }) <= 0);
    return all
      .slice(start, Number.isFinite(endLine) ? end : Math.min(end, start + MAX_SEARCHED_ROWS))
      .filter((row) => row.address === from.address && row.unit === from.unit);
  }

  private show(exchange: Exchange, work: InFlight): void {
    const { address, unit } = work;
    const listed = this.at(exchange.request.at);
    const known = listed && this.inFlight.get(listed);
    this.unanswered.delete(exchange);
    // A poll or a batch request may already have its final row.
    if (listed && !known) return;
    if (!exchange.response) this.unanswered.set(exchange, work);
    if (known && known.response === exchange.response && known.address === address) return;
    const latest = { ...exchange, address, unit };
    this.redactor.finder.inExchange(latest);
    this.redactor.learnIds(latest);
    const row = rowOf(latest, -1);
    this.table.measure(row);
    this.inFlight.set(this.pending.show(exchangeRowKey(latest), row), latest);
  }

  private exchangeOf(row: ExchangeRow): Exchange {
    return this.inFlight.get(row) ?? this.store.get(row.slot);
  }

  /** Only the redacted record decides a match. The raw record is much faster to get, and is used to rule terms out. */
  private matches(row: ExchangeRow, query: Query): boolean {
    const exchange = this.exchangeOf(row);
    const isStored = exchangeHas(this.rawRedactor.exchange(exchange));
    let isShown: typeof isStored | undefined;
    return query.holds((term) => {
      if (!this.isAnonymized && !term.namesPlaceholder && !isStored(term)) return false;
      isShown ??= exchangeHas(this.redactor.exchange(exchange));
      return isShown(term);
    });
  }
}
