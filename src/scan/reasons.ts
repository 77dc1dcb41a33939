import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";

/**
 * Explains why a finding's requests were matched to its resource, and why their fields were matched to its attribute.
 */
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
