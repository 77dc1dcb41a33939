import { isJsonObject, type Json, objectOf } from "../../model/value.js";

const DOCUMENT =
  /^\s*\{(?:\s*"operationName": ?[^,]{1,200},)?\s*"query": ?"(?:\s|\\[nrt])*(?:query|mutation|fragment|\{)/;

/** Whether a request is GraphQL's, by its path or else by its body. */
export function isGraphql({ path, body }: { path: string; body: { text: string } }): boolean {
  return path.endsWith("graphql") || DOCUMENT.test(body.text.slice(0, 400));
}

/** Lifts the members of the only object among the members, as those of `input` are in `{ "id": 1, "input": { … } }`. */
function unwrapped(json: Json | undefined): Json {
  const members = Object.entries(objectOf(json));
  const [inner, ...others] = members.filter(([, value]) => isJsonObject(value));
  if (!inner || others.length || members.length > 3) return json ?? null;
  return { ...Object.fromEntries(members.filter((member) => member !== inner)), ...objectOf(inner[1]) };
}

/** The object in a GraphQL body: a request's `variables`, or the result in a response's `data`. */
export function graphqlPayload(json: Json): Json {
  const { variables, data } = objectOf(json);
  return unwrapped(data ?? variables);
}
