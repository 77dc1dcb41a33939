function jsonEscaped(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Go's encoder also escapes what means something in HTML. */
function goJsonEscaped(text: string): string {
  return jsonEscaped(text).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
}

function percentEncoded(text: string): string[] {
  const strict = encodeURIComponent(Buffer.from(text).toString());
  const go = strict.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  return [strict, go, go.replaceAll("%20", "+")];
}

function xmlEscaped(text: string): string[] {
  const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return [
    escaped,
    escaped.replaceAll('"', "&quot;").replaceAll("'", "&apos;"),
    escaped.replaceAll('"', "&#34;").replaceAll("'", "&#39;"),
  ];
}

/** The secret alone in base64, and the characters that it alone decides at each of the three offsets inside other text. */
function base64Forms(text: string): string[] {
  const bytes = Buffer.from(text);
  const whole = bytes.toString("base64");
  const inside = [0, 1, 2].map((offset) => {
    const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
    return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  const forms = [whole, whole.replace(/=+$/, ""), ...inside];
  return [...forms, ...forms.map((form) => form.replaceAll("+", "-").replaceAll("/", "_"))];
}

/** The forms in which a secret may recur. */
export function encodingsOf(secret: string): string[] {
  const forms = base64Forms(secret);
  if (/^[\w.-]*$/.test(secret)) return [secret, ...forms];
  const escaped = [jsonEscaped(secret), goJsonEscaped(secret)];
  // hclog escapes quotes and nothing else; a JSON log escapes a body's JSON a second time.
  const twice = [secret, ...escaped].flatMap((form) => [
    form.replaceAll('"', '\\"'),
    jsonEscaped(form),
    goJsonEscaped(form),
  ]);
  return [secret, ...escaped, ...twice, ...percentEncoded(secret), ...xmlEscaped(secret), ...forms];
}

/** The text that a secret in base64 stands for, as in a Basic header or a Kubernetes secret. */
export function decodedBase64(secret: string): string | undefined {
  if (secret.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(secret)) return undefined;
  const text = Buffer.from(secret, "base64").toString("latin1");
  return /^[\x20-\x7e\n\r\t]+$/.test(text) ? text : undefined;
}
