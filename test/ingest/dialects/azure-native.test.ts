import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { trafficOf } from "../framing/framings.js";
import { azureNativeDump, CALL, REQUEST, RESPONSE, URL } from "./formats.js";

const post = [
  azureNativeDump("Request", `POST ${URL}`, REQUEST),
  azureNativeDump("Response", `POST [${URL}`, RESPONSE),
];
const get = azureNativeDump("Request", `GET ${URL}/w1`, "Empty body");
const got = azureNativeDump("Response", `GET [${URL}/w1`, 'HTTP/1.1 200 OK\n\n{"size":2}');
const READ = ["GET /widgets/w1", '200 {"size":2}'];

test("a request logged as 'Empty body' gets its method and URL from the title", () => {
  assert.equal(trafficOf([...post, get, got].join("\n")), [...CALL, ...READ]);
});

test("a response that is dumped twice counts once, and equal responses to two requests count twice", () => {
  assert.equal(trafficOf([get, got, got].join("\n")), READ);
  assert.equal(trafficOf([get, got, got, get, got].join("\n")), [...READ, ...READ]);
});

test("a dump without its closing line does not swallow the next dump", () => {
  assert.equal(trafficOf([get.slice(0, get.lastIndexOf("\n")), got].join("\n")), READ);
});

test("dumps are read under Diagnostics, where Pulumi indents them and drops their blank lines", async () => {
  const shown = [...post, get, got].join("\n").replaceAll("\n\n", "\n").replace(/^/gm, "    ");
  const { exchanges } = await scanText(`Diagnostics:\n  pulumi:pulumi:Stack (app-dev):\n${shown}\n`);
  assert.equal(
    exchanges.map(({ method, status, response_body: body }) => [method, status, body]),
    [
      ["POST", 201, '{"id":"w1","size":2}'],
      ["GET", 200, '{"size":2}'],
    ],
  );
});

test.run();
