import { credentialIn } from "../ingest/secrets/credential.js";
import { isSecretPair } from "../ingest/secrets/objects.js";
import { isMadeOfWords } from "../ingest/secrets/randomness.js";
import { isJsonObject, type Json, type Primitive } from "../model/value.js";
import type { Redactor } from "../redact/redactor.js";
import type { Difference } from "./difference.js";
import { headerIn } from "./headers.js";
import { lastKeyOfField } from "./leaves.js";
import { isIdName, looksGenerated } from "./shapes.js";

/** Outside its body, a short or numeric secret can be recognised only together with its field name. */
function isSecret(value: Primitive, name: string, { finder, registry }: Redactor): boolean {
  const text = String(value);
  if (finder.isSecretName(name) && credentialIn(text, name) !== "") return true;
  const isKnown = (form: string): boolean => registry.holdsKnownSecret(form);
  const forms = [
    `"${name}":"${text}"`,
    `"${name}": "${text}"`,
    `${name}=${text}`,
    `<${name}>${text}<`,
    `${name}: ${text}`,
  ];
  return (typeof value !== "string" || !isKnown(text)) && forms.some(isKnown);
}

function redactedValue(json: Json, name: string, redactor: Redactor): Json {
  if (Array.isArray(json)) return json.map((item) => redactedValue(item, name, redactor));
  if (isJsonObject(json)) {
    const isPair = isSecretPair(json, redactor.finder);
    return Object.fromEntries(
      Object.entries(json).map(([key, member]) => [
        redactor.text(key),
        isPair && /^value$/i.test(key) ? redactor.masked(member) : redactedValue(member, key, redactor),
      ]),
    );
  }
  if (json === null || typeof json === "boolean") return json;
  return isSecret(json, name, redactor) ? redactor.masked(json) : redactor.data(json);
}

/** A header of any name may carry a credential, so a random value is shown only if the header is named like an id. */
function mayBeCredential(header: string, value: Json): boolean {
  const runs = String(value).match(/[A-Za-z\d]{16,}/g) ?? [];
  return !isIdName(header) && (looksGenerated(String(value)) || !runs.every(isMadeOfWords));
}

/** The differences in two runs' traffic, with their secrets hidden. */
export function redactedDifferences(differences: readonly Difference[], redactor: Redactor): Difference[] {
  for (const one of differences)
    if ("field" in one && one.field !== undefined)
      redactor.finder.publicTokens.searchValues(lastKeyOfField(one.field), [one.before ?? null, one.after ?? null]);
  redactor.learnIds(differences);
  return differences.map((difference) => {
    if (!("field" in difference) || difference.field === undefined) return redactor.data(difference);
    const header = headerIn(difference.field);
    const name = header ?? lastKeyOfField(difference.field);
    const hidden = (value: Json | undefined): Json | undefined => {
      if (value === undefined) return undefined;
      return header && mayBeCredential(header, value) ? redactor.masked(value) : redactedValue(value, name, redactor);
    };
    const values = { before: hidden(difference.before), after: hidden(difference.after) };
    const shown = redactor.data({ ...difference, before: undefined, after: undefined });
    return Object.assign(
      shown,
      ...Object.entries(values).map(([side, value]) => value !== undefined && { [side]: value }),
    );
  });
}
