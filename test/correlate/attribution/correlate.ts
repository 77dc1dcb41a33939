import { Scan } from "../../../src/scan/scan.js";
import { planJson } from "../../support/logs.js";
import { sourceOf } from "../../support/scan.js";

/** Scans a log with a plan of `changes`. The result is the report, with what the hooks were given. */
export async function correlate(log, ...changes) {
  const [exchanges, operations] = [[], new Map()];
  const hooks = {
    exchange: (exchange) => exchanges.push(exchange),
    operation: (operation) => operations.set(operation.id, operation),
  };
  const scan = new Scan({}, hooks);
  if (changes.length) await scan.loadPlan(sourceOf(planJson(...changes), "plan.json"));
  const report = await scan.read([sourceOf(log.text ?? log)]);
  exchanges.sort((one, other) => one.request.at.line - other.request.at.line);
  return {
    ...report,
    exchanges,
    operations: [...operations.values()],
    owners: exchanges.map(({ address }) => address),
  };
}
