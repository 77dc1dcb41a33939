import type { Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";

function takeMatchingRequest(requests: Request[], { method, path }: Request): Request | undefined {
  const index = requests.findIndex((other) => other.method === method && other.path === path);
  return index < 0 ? undefined : requests.splice(index, 1)[0];
}

/**
 * Summary entries of requests that the provider logs in full only when the call returns. A summary is reported only if
 * the run stops first, because it is then the only evidence of the request.
 */
export class PendingRequests {
  private readonly held: Request[] = [];
  private released: Request[] = [];

  hold(request: Request): void {
    if (this.held.push(request) > LIMITS.anonymousRequests) this.held.shift();
  }

  /** Drops the summary with this method and path, because the call has returned. */
  returned(request: Request): void {
    takeMatchingRequest(this.held, request);
  }

  /** Called when the run stops. Returns the requests that have no response yet. */
  release(): readonly Request[] {
    const requests = this.held.splice(0);
    this.released = [...this.released, ...requests].slice(-LIMITS.anonymousRequests);
    return requests;
  }

  /** For a call that returned after `release`, removes and returns the summary that was already reported. */
  takeReleased(request: Request): Request | undefined {
    return takeMatchingRequest(this.released, request);
  }

  /** Called when a new run starts, so that its calls are not matched to the previous run's summaries. */
  forgetReleased(): void {
    this.released = [];
  }
}
