import { formatDuration } from "../model/duration.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import { type ResourceStats, type RunStats, type Stats, slowestResourceFirst, type TypeStats } from "../stats/stats.js";
import { clipStart, type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

/** The first column is a name, which is truncated if the line is too long. The other columns are figures. */
function statsTable(header: string[], rows: string[][], style: Style): string[] {
  const widths = header.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const room = style.width - widths.slice(1).reduce((sum, width) => sum + width + 2, 0);
  const nameWidth = Math.max(12, Math.min(widths[0] ?? 0, room));
  const draw = ([name = "", ...figures]: string[]): string =>
    [clipStart(name, nameWidth).padEnd(nameWidth), ...figures.map((text, at) => text.padStart(widths[at + 1] ?? 0))]
      .join("  ")
      .trimEnd();
  return [style.dim(draw(header)), ...rows.map(draw)];
}

function figure(count: number): string {
  return count ? withCommas(count) : "-";
}

function time(milliseconds: number | null): string {
  return milliseconds ? formatDuration(milliseconds) : "-";
}

function actionLabelOf({ kind, action }: Pick<ResourceStats, "kind" | "action">): string {
  return kind === "apply" ? (action?.toLowerCase() ?? "change") : kind;
}

function resourceLines(slowest: ResourceStats[], style: Style): string[] {
  const columns: [title: string, cell: (resource: ResourceStats) => string][] = [
    ["RESOURCE", ({ unit, address }) => printable(unit ? `[${unit}] ${address}` : address)],
    ["ACTION", (resource) => `${actionLabelOf(resource)}${resource.failed ? " ✗" : ""}`],
    ["TIME", ({ duration_ms }) => time(duration_ms)],
    ["API", ({ api_ms }) => time(api_ms)],
    ["BACK-OFF", ({ backoff_ms }) => time(backoff_ms)],
    ["POLLING", ({ polling_ms }) => time(polling_ms)],
    ["CALLS", ({ requests }) => figure(requests)],
    ["RETRIES", ({ retries }) => figure(retries)],
  ];
  // An empty column would take room from the addresses.
  const shown = columns.filter(([, cell], at) => at < 3 || slowest.some((resource) => cell(resource) !== "-"));
  return statsTable(
    shown.map(([title]) => title),
    slowest.map((resource) => shown.map(([, cell]) => cell(resource))),
    style,
  );
}

/** Of a longer critical path, only the slowest steps are shown. */
const SHOWN_LINKS = 8;

function runLines({ run, unit, wall_ms: wall, estimated, phases, chain, advice }: RunStats, style: Style): string[] {
  if (!wall) return [];
  const title = `${unit ? `[${printable(unit)}] ` : ""}Run ${run}: ${estimated ? "about " : ""}${formatDuration(wall)}`;
  const parts = estimated
    ? ['estimated from the "complete after" lines']
    : phases.map(({ name, ms }) => `${name} ${formatDuration(ms)}`);
  const longest = new Set(chain.toSorted((one, other) => other.duration_ms - one.duration_ms).slice(0, SHOWN_LINKS));
  const links = chain
    .filter((link) => longest.has(link))
    .map((link) => [printable(link.address), actionLabelOf(link), time(link.duration_ms)]);
  return [
    `${style.bold(title)} (${parts.join(", ")})`,
    ...(links.length ? statsTable(["CRITICAL PATH", "ACTION", "TIME"], links, style) : []),
    ...(chain.length > links.length ? [style.dim(`and ${counted(chain.length - links.length, "shorter step")}`)] : []),
    ...(advice ? wrap(printable(advice), style.width) : []),
  ];
}

function typeName({ type }: TypeStats): string {
  return printable(type ?? "(no resource)");
}

export function typeLines({ types }: Redacted<Pick<Stats, "types">>, style: Style): string[] {
  const rows = types.map((type) => [
    typeName(type),
    figure(type.resources + type.reads),
    time(type.resource_ms + type.read_ms),
    figure(type.requests),
    time(type.request_ms),
    figure(type.throttled),
  ]);
  return statsTable(["TYPE", "COUNT", "TIME", "REQUESTS", "IN API", "THROTTLED"], rows, style);
}

function throttling({ throttled, requests, types }: Stats): string {
  if (!requests)
    return "The log shows no requests, so throttling cannot be detected. Capture the log with TF_LOG=DEBUG.";
  if (!throttled) return "No request was throttled.";
  const worst = types.reduce((most, type) => (type.throttled > most.throttled ? type : most));
  return `${figure(throttled)} of ${counted(requests, "request")} throttled, ${figure(worst.throttled)} of them for ${typeName(worst)}.`;
}

export function renderStats(stats: Redacted<Stats>, style: Style, top: number): string {
  const { reads, requests, runs, elapsed_ms: elapsed } = stats;
  const resources = [...stats.resources, ...reads, ...stats.unassigned].sort(slowestResourceFirst);
  const failed = resources.filter((resource) => resource.failed).length;
  const changes = stats.resources.length;
  const took = elapsed ? ` in ${formatDuration(elapsed)}` : "";
  const headline = [
    ...(changes || !reads.length ? [`${counted(changes, "change")}${took}`] : []),
    ...(reads.length ? [`${counted(reads.length, "read")}${changes ? "" : took}`] : []),
    ...(failed ? [`${failed} failed (✗)`] : []),
    counted(requests, "request"),
  ];
  const more = resources.length - top;
  const slowest = [
    style.bold("Slowest resources"),
    ...resourceLines(resources.slice(0, top), style),
    ...(more > 0 ? [style.dim(`and ${figure(more)} more (use --top N to show more)`)] : []),
    ...(resources[0]?.duration_ms === null ? [style.dim("The log gives no times for these resources.")] : []),
  ];
  const sections = [
    [style.bold(headline.join(" · "))],
    ...runs.map((run) => runLines(run, style)),
    resources.length ? slowest : [],
    stats.types.length ? [style.bold("By type"), ...typeLines(stats, style)] : [],
    [style.bold("Throttling"), ...wrap(throttling(stats), style.width)],
  ];
  return `${sections.flatMap((lines) => (lines.length ? lines.join("\n") : [])).join("\n\n")}\n`;
}
