import { ADDRESS, isExpression, isResourceAddress } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { closingQuote, unescapeGo } from "./scanner.js";

const APPLYING = new RegExp(
  `^(${ADDRESS})(?: \\(\\w+ \\w+\\))?: applying the planned (Create|Update|Delete) change$`,
  "u",
);
/** Up to 1.1, Terraform misspelt `NodeAbstractResourceInstance` as `NodeAbstractResouceInstance` here. */
const READING = new RegExp(
  `^(?:NodeAbstractResour?ceInstance\\.refresh for (${ADDRESS})$|readDataSource: (${ADDRESS}) configuration is complete)`,
  "u",
);
const PHASES = new Map<string, "plan" | "apply">([
  ["Plan", "plan"],
  ["PlanDestroy", "plan"],
  ["Refresh", "plan"],
  ["Apply", "apply"],
  ["Destroy", "apply"],
]);
const REFERENCES = 'ReferenceTransformer: "';
const STARTING = "Starting apply for ";
const WALK = "Starting graph walk: walk";
const NOT_REFRESHED = ": no state, so not refreshing";
const WAITING = " is waiting for ";
const INTERRUPT_ENTRY =
  /^(?:(?:terraform|tofu): Stop called|backend\/local: stopping the running operation|Received interrupt)/;

/** The name of a vertex whose opening quote is at `quote`, and the text after it. */
export function vertexAt(message: string, quote: number): [name: string, rest: string] | undefined {
  const end = closingQuote(message, quote);
  return end < 0 ? undefined : [unescapeGo(message.slice(quote + 1, end)), message.slice(end + 1)];
}

/** The resource address in a vertex name, without a suffix such as `(destroy)`. */
export function resourceOf(vertex: string): string | undefined {
  const address = vertex.replace(/ \([^()]{1,80}\)$/, "");
  return isResourceAddress(address) ? address : undefined;
}

/** The resource or expression that a vertex represents. */
function resourceOrExpressionOf(vertex: string): string | undefined {
  const name = vertex.replace(/ \(expand\)$/, "");
  return isExpression(name) ? name : resourceOf(vertex);
}

function started(address: string | undefined, action: Action, at: Moment): LogEvent | undefined {
  return address ? { type: "apply-start", address, action, id: undefined, logged: true, at } : undefined;
}

/** Reads an entry in which core reports the progress of its graph walk. */
export function readWalkEntry(message: string, now: () => Moment): LogEvent | undefined {
  if (message.startsWith(REFERENCES)) {
    const [name, rest = ""] = vertexAt(detach(message), REFERENCES.length - 1) ?? [];
    if (name === undefined || !rest.startsWith(" references: [")) return undefined;
    return { type: "vertex", name, references: rest.slice(" references: [".length, -1), at: now() };
  }
  if (message.startsWith('vertex "') && message.endsWith('": visit complete')) {
    const [address] = vertexAt(detach(message), "vertex ".length) ?? [];
    return address ? { type: "apply-end", address, action: undefined, id: undefined, at: now() } : undefined;
  }
  if (message.endsWith(" change")) {
    const [, address, action] = APPLYING.exec(detach(message)) ?? [];
    return started(address, action as Action, now());
  }
  if (message.startsWith("NodeAbstractResou") || message.startsWith("readDataSource: ")) {
    const [, resource, dataSource] = READING.exec(detach(message)) ?? [];
    return started(resource ?? dataSource, "Read", now());
  }
  if (message.startsWith("refresh: ") && message.endsWith(NOT_REFRESHED)) {
    const address = detach(message.slice("refresh: ".length, -NOT_REFRESHED.length));
    return { type: "apply-end", address, action: "Read", id: undefined, at: now() };
  }
  if (message.startsWith(STARTING)) {
    const address = resourceOf(detach(message.slice(STARTING.length)));
    return address ? { type: "applying", address, at: now() } : undefined;
  }
  if (message.startsWith(WALK)) {
    const phase = PHASES.get(message.slice(WALK.length));
    return phase && { type: "phase", phase, at: now() };
  }
  if (message.startsWith("dag/walk: ") && message.includes(WAITING)) {
    const own = detach(message);
    const [waiter = ""] = vertexAt(own, own.indexOf('"')) ?? [];
    const [awaited = ""] = vertexAt(own, message.lastIndexOf(WAITING) + WAITING.length) ?? [];
    return {
      type: "graph-wait",
      address: resourceOrExpressionOf(awaited),
      waiter: resourceOrExpressionOf(waiter),
      at: now(),
    };
  }
  return INTERRUPT_ENTRY.test(message) ? { type: "interrupt", at: now() } : undefined;
}
