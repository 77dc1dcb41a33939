/** Beyond this many waiting responses the earliest is taken, since the search grows with the cube of their number. */
const MOST_SEARCHED = 40;

interface Choice<Request> {
  candidates: readonly Request[];
}

/** How many of the responses can each be given a request of their own, without `taken`. */
function largestMatching<Request>(responses: readonly Choice<Request>[], taken: Request): number {
  const holders = new Map<Request, Choice<Request>>();
  const place = (response: Choice<Request>, tried: Set<Request>): boolean =>
    response.candidates.some((request) => {
      if (tried.has(request)) return false;
      tried.add(request);
      const holder = holders.get(request);
      return (!holder || place(holder, tried)) && !!holders.set(request, response);
    });
  return responses.filter((response) => place(response, new Set([taken]))).length;
}

/** The first of a request's `options` that leaves a request for as many of the other responses as possible. */
export function bestGuess<Request, Option extends Choice<Request>>(
  request: Request,
  options: readonly Option[],
  waiting: readonly Option[],
): Option | undefined {
  if (options.length < 2 || waiting.length > MOST_SEARCHED) return options[0];
  const sizes = options.map((option) =>
    largestMatching(
      waiting.filter((other) => other !== option),
      request,
    ),
  );
  return options[sizes.indexOf(Math.max(...sizes))];
}
