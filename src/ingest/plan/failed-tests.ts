import type { FailedTest } from "../../model/change.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";

const TEST = /^\s*(?:=== (?:RUN|CONT|NAME) +|--- FAIL: )(\S+)/;
const NOT_EMPTY =
  /(?:Step (\d+(?:\/\d+)?) error[\w ]{0,20}: )?(After (?:applying this (?:test )?step|refreshing state during this test step).{0,80}|The (?:non-)?refresh plan) was not empty/;

export function saysPlanNotEmpty(text: string): boolean {
  return text.includes(" was not empty") && NOT_EMPTY.test(text);
}

/** Detects when the plan being printed is one that an acceptance test expected to be empty. */
export class FailedTests {
  failing: FailedTest | undefined;
  private name: string | undefined;

  read(line: string, now: () => Moment): void {
    if (line.includes("Test") && TEST.test(line)) {
      this.name = TEST.exec(detach(line))?.[1];
      this.failing = undefined;
    } else if (saysPlanNotEmpty(line)) {
      const [, step, which = ""] = NOT_EMPTY.exec(detach(line)) ?? [];
      this.failing = {
        name: this.name,
        step,
        afterRefresh: /(?<!non-)refresh/.test(which),
        isPlanOnly: which.startsWith("The "),
        at: now(),
      };
    } else if (this.failing && /^\s*Plan: \d/.test(line)) this.failing = undefined;
  }
}
