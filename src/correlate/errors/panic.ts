import { typeWordsOf } from "../../api/identity.js";
import { partsOf } from "../../model/address.js";
import type { Panic } from "../../model/diagnostic.js";
import { ownFrames } from "../../model/diagnostic.js";
import { wordsOf } from "../../model/words.js";

/** Among the resources that failed with a panic, the one whose type the stack trace names. */
export function crashedResourceOf(panic: Panic, failed: string[]): string | undefined {
  if (failed.length < 2) return failed[0];
  const frames = ownFrames(panic).map(
    ({ function: name, location }) =>
      new Set([name, location].flatMap((text) => wordsOf(text.slice(text.lastIndexOf("/") + 1)))),
  );
  const fits = failed.map((address) => {
    const words = typeWordsOf(partsOf(address).type);
    const last = words.at(-1) ?? "";
    return Math.max(
      0,
      ...frames.map((frame) => (frame.has(last) ? words.filter((word) => frame.has(word)).length : 0)),
    );
  });
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  return best > 0 && fits.indexOf(best) === fits.lastIndexOf(best) ? failed[fits.indexOf(best)] : undefined;
}
