import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import type { ResourceStats, Stats, TypeStats } from "../scan/stats.js";
import { clipStart, formatDuration, type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

/** The first column is a name, which gives way if the line is too long; the others are figures. */
function table(header: string[], rows: string[][], style: Style): string[] {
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

function resourceRow({ unit, address, action, failed, ...rest }: ResourceStats): string[] {
  const name = printable(unit ? `[${unit}] ${address}` : address);
  const outcome = `${action?.toLowerCase() ?? "-"}${failed ? " ✗" : ""}`;
  return [name, outcome, time(rest.duration_ms), figure(rest.requests), figure(rest.retries)];
}

function typeName({ type }: TypeStats): string {
  return printable(type ?? "(no resource)");
}

export function typeLines({ types }: Redacted<Pick<Stats, "types">>, style: Style): string[] {
  const rows = types.map((type) => [
    typeName(type),
    figure(type.resources),
    time(type.resource_ms),
    figure(type.requests),
    time(type.request_ms),
    figure(type.throttled),
  ]);
  return table(["TYPE", "COUNT", "TIME", "REQUESTS", "IN API", "THROTTLED"], rows, style);
}

function throttling({ throttled, requests, types }: Stats): string {
  if (!requests) return "The log shows no requests, so throttling cannot be seen. Capture with TF_LOG=DEBUG.";
  if (!throttled) return "No request was throttled.";
  const worst = types.reduce((most, type) => (type.throttled > most.throttled ? type : most));
  return `${figure(throttled)} of ${counted(requests, "request")} throttled, ${figure(worst.throttled)} of them for ${typeName(worst)}. A lower -parallelism may be faster.`;
}

export function renderStats(stats: Redacted<Stats>, style: Style, top: number): string {
  const { resources, requests, elapsed_ms: elapsed } = stats;
  const failed = resources.filter((resource) => resource.failed).length;
  const headline = [
    `${counted(resources.length, "change")}${elapsed ? ` in ${formatDuration(elapsed)}` : ""}`,
    ...(failed ? [`${failed} failed (✗)`] : []),
    counted(requests, "request"),
  ];
  const more = resources.length - top;
  const slowest = [
    style.bold("Slowest resources"),
    ...table(["RESOURCE", "ACTION", "TIME", "REQUESTS", "RETRIES"], resources.slice(0, top).map(resourceRow), style),
    ...(more > 0 ? [style.dim(`and ${figure(more)} more (--top shows them)`)] : []),
    ...(elapsed ? [] : [style.dim("The log gives no times for these changes.")]),
  ];
  const sections = [
    [style.bold(headline.join(" · "))],
    resources.length ? slowest : [],
    stats.types.length ? [style.bold("By type"), ...typeLines(stats, style)] : [],
    [style.bold("Throttling"), ...wrap(throttling(stats), style.width)],
  ];
  return `${sections.flatMap((lines) => (lines.length ? lines.join("\n") : [])).join("\n\n")}\n`;
}
