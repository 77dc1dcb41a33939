import { isDeepStrictEqual } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseBody } from "../../../src/api/body/document.js";
import { eventsOf, FRAMINGS, framed } from "../framing/framings.js";

const settings = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`setting ${index}`, [12345, "a b", { on: true }][index % 3]]),
  );

/** A GET in resty's format. `shift` moves the cuts, which are 1,024 bytes apart. */
function restyCall(json, shift, header = "Server: acme") {
  const request = `GET  /widgets  HTTP/1.1\nHOST   : api.example.test\nHEADERS:\n\tX-Pad: x${"x".repeat(shift)}\nBODY   :\n***** NO CONTENT *****`;
  const response = `STATUS       : 200 OK\nHEADERS      :\n\t${header}\nBODY         :\n${JSON.stringify(json, null, 3)}`;
  const rule = "=".repeat(78);
  return `2025/01/01 00:00:00.000001 DEBUG RESTY \n${rule}\n~~~ REQUEST ~~~\n${request}\n${"-".repeat(78)}\n~~~ RESPONSE ~~~\n${response}\n${rule}\n`;
}

function outcomeOf(json, shift, framing, header) {
  const [{ request }, { response } = {}] = eventsOf(framed([restyCall(json, shift, header)], framing));
  if (!response || request.unsure || response.unsure || response.body.state === "unlogged") return "unsure";
  const { json: read, complete } = parseBody(response.body);
  if (complete) return isDeepStrictEqual(read, json) ? "exact" : `wrong at ${shift}`;
  const isRight = Object.entries(read).every(
    ([key, value]) => !(key in json) || isDeepStrictEqual(value, json[key]) || typeof value === "object",
  );
  return isRight ? "incomplete" : `wrong at ${shift}`;
}

const outcomesOf = (shifts, json, framing, header) =>
  Array.from({ length: shifts }, (_, shift) => outcomeOf(json, shift, framing, header));

for (const framing of Object.keys(FRAMINGS).filter((name) => name.startsWith("unexpected data"))) {
  test(`${framing}: wherever indented JSON is cut, no value is wrong and most bodies are reliable`, () => {
    const outcomes = outcomesOf(300, settings(75), framing);
    assert.equal([...new Set(outcomes)].sort(), ["exact", "incomplete", "unsure"]);
    assert.ok(outcomes.filter((outcome) => outcome === "unsure").length < 60);
  });
}

test("a cut inside a value makes the body unsure, unless Content-Length matches the compact JSON", () => {
  const json = { text: "lengthy words ".repeat(70) };
  const length = `Content-Length: ${JSON.stringify(json).length}`;
  assert.equal([...new Set(outcomesOf(14, json, "unexpected data"))], ["unsure"]);
  assert.equal([...new Set(outcomesOf(14, json, "unexpected data", length))].sort(), ["exact", "unsure"]);
});

test("a cut in the headers, or in the other message of the entry, does not make a body unsure", () => {
  assert.is(outcomeOf({ size: 1 }, 1000, "unexpected data"), "exact");
});

test("a cut near the start or end of a body never produces a wrong value", () => {
  const outcomes = Array.from({ length: 260 }, (_, shift) => outcomeOf(settings(2), 520 + shift, "unexpected data"));
  assert.equal(
    outcomes.filter((outcome) => outcome.startsWith("wrong")),
    [],
  );
});

test.run();
