import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";

/** Says why the requests that a finding cites were given to its resource, and why their fields were taken. */
export function reasonsBehind({ evidence }: Finding, exchanges: readonly Exchange[]): string[] {
  return evidence.flatMap(({ role, file, line, field, signals, method }) => {
    const isCited = ({ at }: { at: { file: string; line: number } }): boolean => at.line === line && at.file === file;
    const why = method === undefined ? undefined : exchanges.find(({ request }) => isCited(request))?.signals;
    return [
      ...(why?.length
        ? [`The request at line ${line} was matched to this resource because ${why.join(", and ")}.`]
        : []),
      ...(signals ? [`The ${role} value was read from ${field} because ${signals.join(", and ")}.`] : []),
    ];
  });
}
