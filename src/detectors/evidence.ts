import type { Exchange } from "../model/exchange.js";
import type { Evidence } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import type { Position } from "../model/position.js";

export function lineEvidence(role: Evidence["role"], { file, line }: Position, note?: string): Evidence {
  return { role, file, line, note };
}

export function requestEvidence(role: Evidence["role"], { request }: Exchange): Evidence {
  const { at, method, path, call } = request;
  return { role, file: at.file, line: at.line, method, path, action: call.action };
}

export function responseEvidence(role: Evidence["role"], exchange: Exchange): Evidence {
  const { response } = exchange;
  return { ...requestEvidence(role, exchange), line: (response ?? exchange.request).at.line, status: response?.status };
}

/** The provider's name and version, such as `hashicorp/google 4.39.0`, as far as the log shows them. */
export function providerOf({ provider }: Pick<Operation, "provider">): string {
  return provider ? [provider.name, provider.version].filter(Boolean).join(" ") : "the provider";
}

export function reportAdvice(source: Pick<Operation, "provider">): string {
  return `This is a bug in ${providerOf(source)}. Try a newer version, or create a bug report with \`--format markdown\`.`;
}

export function shortened(text: string, length = 300): string {
  return text.length > length ? `${text.slice(0, text.lastIndexOf(" ", length) + 1)}…` : text;
}
