const SECONDS: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const SCALES: Record<string, number> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  K: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;
/** Months and years have no fixed length, so `P1M` is left as text, and only an M after the T is a minute. */
const ISO_DURATION = /^P(?=.)(?:\d+W)?(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:[\d.]+S)?)?$/;
const DURATION = /^(?:\d+(?:\.\d+)?(?:ms|[smhdw]))+$/;

/** The factors between the units that an attribute and its field may have. */
const UNIT_FACTORS = [8, 24, 60, 100, 1000, 1024, 1440, 3600, 86_400, 1e6, 2 ** 20, 1e9, 2 ** 30];

export function isNumeric(text: string): boolean {
  return text.length < 40 && NUMBER.test(text);
}

/** Whether one number may be the other in another unit. */
export function differInUnit(one: number, other: number): boolean {
  return one > 0 && other > 0 && UNIT_FACTORS.includes(Math.max(one / other, other / one));
}

function secondsIn(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]{1,40})(ms|[smhdw])/g)];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (SECONDS[unit] ?? 0), 0);
}

/** Every number that a text may stand for: itself, a file mode, a duration in seconds, or a quantity with a suffix. */
export function magnitudesOf(text: string): number[] {
  if (text.length > 40 || !/^[-P\d]/.test(text)) return [];
  if (isNumeric(text)) return /^0[0-7]{3}$/.test(text) ? [Number(text), Number.parseInt(text, 8)] : [Number(text)];
  const magnitudes = ISO_DURATION.test(text) || DURATION.test(text) ? [secondsIn(text.toLowerCase())] : [];
  const [, count, suffix = ""] = /^([\d.]+)([numk]|[KMGT]i?)B?$/.exec(text) ?? [];
  return count ? [...magnitudes, Number(count) * (SCALES[suffix] ?? 1)] : magnitudes;
}

/** Single-precision floats come back with noise after the seventh digit. */
function areClose(one: number, other: number): boolean {
  const areWhole = Number.isInteger(one) && Number.isInteger(other);
  return one === other || (!areWhole && Math.abs(one - other) < Math.abs(one) * 1e-6);
}

/** Whether two texts are the same quantity, such as "1h" and "3600". Returns nothing unless both are quantities. */
export function sameQuantity(one: string, other: string): boolean | undefined {
  const [magnitudes, others] = [magnitudesOf(one), magnitudesOf(other)];
  if (!magnitudes.length || !others.length) return undefined;
  // Long integers are ids, which a double cannot tell apart. As text, 1.10 is a version, and not 1.1.
  if ([one, other].some((text) => /^\d{16,}$|^[1-9]\d*\.[1-9]0$/.test(text))) return false;
  return magnitudes.some((first) => others.some((second) => areClose(first, second)));
}
