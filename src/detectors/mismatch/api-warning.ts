import { parseBody } from "../../api/body/document.js";
import { compare } from "../../compare/equivalence.js";
import { lastName } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, isPrimitive, objectOf, textOf } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";

const SAYS_CHANGED =
  /\b(?:capped|clamped|truncated|reduced|lowered|rounded|ignored|overridden|exceed(?:s|ed)|(?:longer|greater|larger) than)\b/i;

/**
 * A warning in the response to a successful write that names the attribute and its value and says that the value was
 * not taken, such as `TTL of "48h" exceeded the maximum; it is capped`.
 */
export function apiWarningOn({ path, planned, sent: { exchange, value } }: AttributeTrace): string | undefined {
  const response = exchange?.isReliable && hasValue(value) ? exchange.response : undefined;
  if (!response?.body.text.includes('"warnings"') || !isPrimitive(planned) || typeof planned === "boolean")
    return undefined;
  const { warnings } = objectOf(parseBody(response.body)?.json);
  const texts = Array.isArray(warnings) ? warnings.map((one) => textOf(objectOf(one).message ?? one)) : [];
  return texts.find((text) => {
    const words = text.split(/[\s"',;:()]+/);
    const isNamed = wordsOf(lastName(path)).every((word) => words.some((own) => wordsOf(own).includes(word)));
    return isNamed && SAYS_CHANGED.test(text) && words.some((word) => word && compare(planned, word).answer === "same");
  });
}
