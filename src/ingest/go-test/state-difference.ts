/** A line of a go-cmp diff: `-` is the state after the apply, and `+` is the state that is compared with it. */
const COMPARED = /^\s*([-+])\s+"([^"]+)":\s+(.*),$/;
/** For a long value, go-cmp prints the differing parts on separate lines. */
const COMPARED_IN_PARTS = /^\s*"([^"]+)":\s+(?:strings\.Join\(\{|\(|\[\]byte.*\{)$/;
/** Older versions dump two maps with go-spew: first the compared state, then the state after the apply. */
const DUMPED_MAP = /^\s*\(map\[string\]string\)/;
const DUMPED = /^\s*\(string\) \(len=\d+\) "([^"]+)": \(string\) (?:\(len=\d+\) )?(".*"),?$/;
const MAX_LISTED_DIFFERENCES = 8;

export interface AttributeDifference {
  name: string;
  /** The values in Go's quoting. Both are omitted for a long value. */
  applied?: string;
  compared?: string;
}

/** The attributes in the lines under "attributes not equivalent". */
export function differencesIn(lines: readonly string[]): AttributeDifference[] {
  const differences = new Map<string, AttributeDifference>();
  const record = (name: string, values: Partial<AttributeDifference>): void =>
    void differences.set(name, { ...differences.get(name), ...values, name });
  let maps = 0;
  for (const line of lines) {
    if (DUMPED_MAP.test(line)) maps++;
    const [, sign, name, value] = COMPARED.exec(line) ?? [];
    const [, dumpedName, dumped] = DUMPED.exec(line) ?? [];
    const long = COMPARED_IN_PARTS.exec(line)?.[1];
    if (name) record(name, sign === "-" ? { applied: value } : { compared: value });
    else if (dumpedName) record(dumpedName, maps > 1 ? { applied: dumped } : { compared: dumped });
    else if (long) record(long, {});
  }
  // If only one of the two maps was printed, there is nothing to compare.
  return maps === 1 ? [] : [...differences.values()];
}

function differencePhrase(differences: readonly AttributeDifference[], one: string, many: string): string[] {
  if (!differences.length) return [];
  const names = differences.slice(0, MAX_LISTED_DIFFERENCES).map(({ name }) => name);
  const last =
    differences.length > MAX_LISTED_DIFFERENCES ? `${differences.length - MAX_LISTED_DIFFERENCES} more` : names.pop();
  return [names.length ? `${names.join(", ")} and ${last} ${many}` : `${last} ${one}`];
}

/** Says which attributes are missing after `event`, an import or a refresh, and which differ. */
export function describeDifferences(
  differences: readonly AttributeDifference[],
  event: string,
): { summary: string; detail: string } {
  const missing = differences.filter(({ applied, compared }) => applied && !compared);
  const others = differences.filter(({ applied, compared }) => compared || !applied);
  const parts = [
    ...differencePhrase(missing, "is missing", "are missing"),
    ...differencePhrase(others, "differs", "differ"),
  ];
  const lines = differences.map(({ name, applied, compared }) =>
    applied || compared
      ? `* ${name}: ${applied ?? "nothing"} after the apply, ${compared ?? "nothing"} after the ${event}`
      : `* ${name}: the value is long; see the test output for the parts that differ`,
  );
  return { summary: parts.length ? `${parts.join(", and ")} after the ${event}` : "", detail: lines.join("\n") };
}
