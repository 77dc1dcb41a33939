const CORE_TRACE = '{"@level":"trace","@message":"';

/** Whether a line of a JSON log can be passed over without parsing it. Most of such a log is TRACE. */
export function isOfNoInterest(line: string): boolean {
  if (line.startsWith(CORE_TRACE)) {
    if (line.startsWith("vertex ", CORE_TRACE.length)) return !line.includes(': visit complete"');
    return !line.startsWith("checkPlannedChange: ", CORE_TRACE.length) && !line.includes('"@module":"provider.');
  }
  return line.includes('"@module":"sdk.');
}
