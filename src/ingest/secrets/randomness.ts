/** For each letter, the letters that commonly follow it in English words and API names: a third of all pairs. */
const FOLLOWERS =
  "a:bcdfgiklmnprstuvwxyz b:aeijlorsu c:acehiklortuy d:adeiorsuy e:abcdefglmnpqrstvwxy f:aefilortu g:aeghinorsu " +
  "h:aeiort i:abcdefglmnoprstvxz j:eos k:eis l:adeilostuy m:abeimopsu n:acdefginostuv o:abcdfgijklmnoprstuvw " +
  "p:aehiloprstu q:u r:acdefgikmnoprstuvy s:acehiklnopstuy t:acehiloprstuwy u:abcdeilmnprst v:aeio w:aehinos x:ipt " +
  "y:mnps z:aeo";

const IS_COMMON_PAIR = new Uint8Array(128 * 128);
for (const [first = "", followers = ""] of FOLLOWERS.split(" ").map((row) => row.split(":"))) {
  for (const second of followers) {
    const pair = first + second;
    for (const written of [pair, pair.toUpperCase(), first.toUpperCase() + second])
      IS_COMMON_PAIR[written.charCodeAt(0) * 128 + written.charCodeAt(1)] = 1;
  }
}

for (let digit = 48; digit <= 57; digit++) IS_COMMON_PAIR.fill(1, digit * 128 + 48, digit * 128 + 58);

function isCommonAt(text: string, at: number): boolean {
  return IS_COMMON_PAIR[text.charCodeAt(at) * 128 + text.charCodeAt(at + 1)] === 1;
}

/** Whether a character is repeated as in the mask `xxxxxxxx`. */
function isRepeatedAt(text: string, at: number): boolean {
  return at > 1 && text[at] === text[at + 1] && text[at] === text[at - 1] && text[at] === text[at - 2];
}

/** Whether a word of at least three letters starts here with a capital, as `Key` does in `accessKey`. */
function startsWord(text: string, at: number): boolean {
  return text.charCodeAt(at) <= 90 && text.charCodeAt(at + 1) >= 97 && isCommonAt(text, at) && isCommonAt(text, at + 1);
}

/**
 * Counts the unusual pairs of adjacent characters in an alphanumeric run. `PaymentsGateway` has almost none, whereas
 * about three in four pairs of a generated key are unusual.
 */
export function oddPairsIn(text: string): number {
  let odd = 0;
  for (let at = 0; at < text.length - 1; at++)
    if (!isCommonAt(text, at) && !startsWord(text, at + 1) && !isRepeatedAt(text, at)) odd++;
  return odd;
}

/** Whether a text is a name made of words, such as `customer_id`, `orders.created` or `sha256WithRSA`. */
export function isMadeOfWords(text: string): boolean {
  if (!/^[A-Za-z][\w./#*-]{0,99}$/.test(text)) return false;
  // Names are full of abbreviations such as `db`, `RSA` or `s3`, so only runs of four or more letters count as words.
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = runs.filter((run) => /^[A-Za-z]{4}/.test(run));
  if (runs.some((run) => /^\d{4}/.test(run))) return false;
  if (!words.length) return text.length < 8;
  const letters = words.join("").length;
  return 2 * words.length + 2 >= runs.length && 4 * words.reduce((sum, word) => sum + oddPairsIn(word), 0) <= letters;
}
