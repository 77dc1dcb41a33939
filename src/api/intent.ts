import type { Intent, Request } from "../model/exchange.js";
import { memoized } from "../model/text.js";
import { isGraphql } from "./conventions/graphql.js";

/** The parts of a request that show what it is for. */
interface RequestParts {
  method: string;
  path: string;
  body: { text: string; state: string };
  call: { provider: string; action?: string; byBackend?: boolean };
}

const READ_ACTION =
  /^(?:Batch|Admin)?(?:Get|List|Describe|Head|Search|Query|Scan|Lookup|Check|Validate|Test|Inquir[ey]|Simulate)(?![a-z])/;
const WRITE_ACTION = /^(?:Create|Update|Modify|Delete|Set|Add|Remove|Attach|Detach)[A-Z]/;
const TOKEN_ACTION = /^(?:AssumeRole\w*|GetCallerIdentity|GetSessionToken|GetRoleCredentials)$/;
const intentOfAction = memoized((action): Intent => {
  return READ_ACTION.test(action) || TOKEN_ACTION.test(action) ? "read" : "write";
});

/** Path endings that mark a POST as a read, such as `:getIamPolicy`, `/listKeys` or `/_search`. */
const READ_ENDING =
  /:(?:get|list|search|lookup|query|check|test|validate|fetch|batchGet)(?:[A-Z]\w*)?$|\/(?:(?:[gG]et|[lL]ist|[sS]earch|[lL]ookup|[dD]escribe|check|batchGet)[A-Z][A-Za-z]*|_?(?:list|search|lookup|query))$/;
/** Path endings such as `/check` or `/get-status`, which may be a reading verb or an object's name. */
const DOUBTFUL_ENDING = /\/(?:(?:get|list|lookup|describe)[-_][a-z_-]+|get|check|test|validate|test[A-Z][A-Za-z]*)$/;
const TOKEN_PATHS = [
  String.raw`(?:^|/(?:oauth2?|openid-connect|connect|identity|oidc)(?:/v[\d.]+)?)/(?:access_?)?token`,
  String.raw`/(?:v3/auth|v2\.0)/tokens`,
  String.raw`/auth/(?:[\w-]+/login(?:/[^/]+)?|token/(?:lookup-self|renew-self))`,
  String.raw`/access/ticket|/installations/\d+/access_tokens|:generate(?:Access|Id)Token`,
];
const TOKEN_PATH = new RegExp(`(?:${TOKEN_PATHS.join("|")})$`);
const GRANT = /(?:^|&)grant_type=/;
const STATE_PATH = /\.tf(?:state|lock)\b|\/state-versions\b|\/current-state-version$|\/actions\/(?:un)?lock$/;

function isTokenCall({ method, path, body, call }: RequestParts): boolean {
  if (call.action) return TOKEN_ACTION.test(call.action);
  // A provider names the child token of its own session after Terraform. A resource creates tokens there too.
  if (path.endsWith("/auth/token/create")) return !body.text || body.text.includes('"terraform"');
  if (TOKEN_PATH.test(path)) return method !== "DELETE";
  return method === "POST" && !body.text.startsWith("{") && GRANT.test(body.text);
}

function intentOfGraphql({ text, state }: RequestParts["body"]): Intent {
  if (/(?:^|"query":\s*"|\\[nt]|\})\s*mutation\b/.test(text)) return "write";
  return text && (state === "whole" || text.includes('"query"')) ? "read" : "unknown";
}

/** Whether the request asks for a change. A call for a token changes nothing, whatever its method. */
export function intentOf(request: RequestParts): Intent {
  const { method, path, call } = request;
  if (method === "GET" || method === "HEAD" || method === "OPTIONS" || method === "LIST") {
    // Some RPC-style APIs take every action by GET.
    return method === "GET" && call.action && WRITE_ACTION.test(call.action) ? "write" : "read";
  }
  if (call.action) return intentOfAction(call.action);
  if (method !== "POST") return method === "" ? "unknown" : "write";
  if (isGraphql(request)) return intentOfGraphql(request.body);
  if (READ_ENDING.test(path) || isTokenCall(request)) return "read";
  return DOUBTFUL_ENDING.test(path) ? "unknown" : "write";
}

/** Whether the call signs in, or is the backend reading or locking the state. Such a call belongs to no resource. */
export function isHousekeeping(request: RequestParts): boolean {
  const { call, path } = request;
  // The path counts only if no provider made the call, since a provider may manage an object named `x.tfstate`.
  return call.byBackend === true || isTokenCall(request) || (call.provider === "" && STATE_PATH.test(path));
}

/** Whether the request is known to ask for a change. */
export function isWrite(request: Request): boolean {
  return intentOf(request) === "write";
}

/** Whether the request is known to change nothing. A request of unknown intent is neither a read nor a write. */
export function isRead(request: Request): boolean {
  return intentOf(request) === "read";
}
