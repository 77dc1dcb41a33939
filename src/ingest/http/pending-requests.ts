import type { Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";

function takeMatchingRequest(requests: Request[], { method, path }: Request): Request | undefined {
  const index = requests.findIndex((other) => other.method === method && other.path === path);
  return index < 0 ? undefined : requests.splice(index, 1)[0];
}

/**
 * Brief records of requests that the provider logs in full only when they return. Such a record counts only if the run
 * stops first, because it is then the only sign of the request.
 */
export class PendingRequests {
  private readonly held: Request[] = [];
  private released: Request[] = [];

  hold(request: Request): void {
    if (this.held.push(request) > LIMITS.anonymousRequests) this.held.shift();
  }

  /** A call with this method and path has returned. */
  returned(request: Request): void {
    takeMatchingRequest(this.held, request);
  }

  /** The run has stopped. Returns the requests that are still unanswered. */
  release(): readonly Request[] {
    const requests = this.held.splice(0);
    this.released = [...this.released, ...requests].slice(-LIMITS.anonymousRequests);
    return requests;
  }

  /** The brief record of a call that returned after all, if that record has been counted. */
  takeReleased(request: Request): Request | undefined {
    return takeMatchingRequest(this.released, request);
  }

  /** Another run starts, whose calls are new ones. */
  forgetReleased(): void {
    this.released = [];
  }
}
