/** How many items two sequences both start with, and how many of the rest they both end with. */
export function sharedEnds(before: ArrayLike<string>, after: ArrayLike<string>): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { head, tail };
}
