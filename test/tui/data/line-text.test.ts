import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../../support/logs.js";
import { sample } from "../../support/samples.js";
import { openSample, openText } from "../../support/tui.js";

test("a secret that go-plugin cut in two is hidden in both lines", async () => {
  const secret = "made-up-5f1c9e7a-secondhalf-77d0";
  const body = `{"padding":"${"x".repeat(65_536 - 38)}","password":"${secret}","rest":"tail"}`;
  const log = new Log().begin().plugin(`password=${secret}`, body.slice(0, 65_536), body.slice(65_536)).end();
  assert.match(log.lines.at(-2), /: [^"]*secondhalf/);
  assert.not.match(log.lines.at(-2), secret);
  const text = (await openText(log.text, { width: 200 })).press("4").text();
  assert.match(text, 'tail"}');
  assert.not.match(text, "secondhalf");
});

test("the Log screen shows a secret only with --show-secrets", async () => {
  const name = "google-healthy-create";
  const [secret] = sample(name).expected.secrets;
  for (const showSecrets of [true, false]) {
    const ui = await openSample(name, { width: 400, options: { showSecrets } });
    const found = ui.press("4", "/", ...secret, "enter").selected();
    assert.is(found.includes(secret), showSecrets);
  }
});

test.run();
