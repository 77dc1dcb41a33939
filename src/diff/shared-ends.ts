/** The lengths of two sequences' common prefix, and of the common suffix of what remains. */
export function sharedEnds(before: ArrayLike<string>, after: ArrayLike<string>): { head: number; tail: number } {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return { head, tail };
}
