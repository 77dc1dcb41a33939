import { ConsoleRelay } from "../live/relay.js";

export function stderrRelay({ quiet }: { quiet?: boolean }): ConsoleRelay | undefined {
  return quiet ? undefined : new ConsoleRelay((text) => process.stderr.write(text));
}
