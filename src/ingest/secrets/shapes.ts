import { urlDecoded } from "../../model/text.js";

/** Credentials that are known by their form alone. Each pattern starts with fixed text and has a bounded length. */
const TOKENS = [
  /A[KS]IA[A-Z0-9]{16}\b/,
  /eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{0,2000}/,
  /ya29\.[\w.-]{20,4000}/,
  /AIza[\w-]{35}/,
  /gh[pousr]_[A-Za-z0-9]{30,255}/,
  /github_pat_\w{30,255}/,
  /gl(?:pat|rt|dt)-[\w.-]{20,255}/,
  /hv[sb]\.[\w-]{20,2000}/,
  /xox[abprs]-[\w-]{10,255}/,
  /[sr]k_live_\w{16,255}/,
  /pul-[0-9a-f]{40}/,
  /\.atlasv1\.[\w-]{40,255}/,
];
const URL_PASSWORD = /:\/\/[^\s/:@"]{0,200}:([^\s/@"]{1,500})@/;
const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----([\w+/=\s\\|:,]{16,20000})/;
const SHAPES = new RegExp([URL_PASSWORD, PRIVATE_KEY, ...TOKENS].map((shape) => shape.source).join("|"), "g");

export function findSecretShapes(text: string, found: (secret: string) => void): void {
  let from = 0;
  for (;;) {
    SHAPES.lastIndex = from;
    const match = SHAPES.exec(text);
    if (!match) return;
    from = SHAPES.lastIndex;
    const [token, password, key] = match;
    if (password) found(urlDecoded(password));
    // Each line of a key is a secret of its own, for logs break keys into lines in many ways.
    else if (key) for (const line of key.replace(/\\+[nr]/g, "\n").match(/[\w+/=]{16,}/g) ?? []) found(line);
    else found(token);
  }
}
