import { test } from "uvu";
import * as assert from "uvu/assert";
import { planJson } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";
import { correlate } from "./correlate.js";
import { applying, Scene, widget } from "./scenes.js";

const [A, B] = [widget(0), widget(1)];

test("keeps the reasons on the exchange", async () => {
  const log = applying("Create", widget("web"), widget("db")).call("POST", "/widgets", { name: "shop-web" });
  const [{ attribution, signals }] = (await correlate(log.end())).exchanges;
  assert.is(attribution, "values");
  assert.is(signals[0], "it contains the name or instance key from the resource's address");
});

test("a count's index is no name, so writes that fit both stay unattributed and accuse neither", async () => {
  const log = applying("Update", A, B).call("PUT", "/widgets/w-1", {}).call("PUT", "/widgets/w-2", {});
  const { owners, operations } = await correlate(log.end());
  assert.equal(owners, [undefined, undefined]);
  assert.equal(
    operations.map(({ kind, address, gaps }) => [kind, address, gaps.has("write-unattributed")]).sort(),
    [
      ["apply", undefined, false],
      ["apply", undefined, false],
      ["apply", A, true],
      ["apply", B, true],
    ].sort(),
  );
});

test("the id that the console prints at the end decides", async () => {
  const log = applying("Create", A, B)
    .call("POST", "/widgets", { size: 1 }, 201, { id: "w-81" })
    .call("POST", "/widgets", { size: 2 }, 201, { id: "w-82" })
    .console(`${A}: Creation complete after 1s [id=w-82]`, `${B}: Creation complete after 1s [id=w-81]`);
  assert.equal((await correlate(log.end())).owners, [B, A]);
});

test("a poll belongs to the write whose response named its path in a header", async () => {
  const log = applying("Create", widget("web"), widget("db"));
  for (const name of ["web", "db"])
    log.request("PUT", `/widgets/${name}`, {}).dump("RESPONSE", "HTTP/1.1 202 Accepted", "");
  log.call("GET", "/jobs/k82").call("GET", "/jobs/k81");
  const jobs = ["k81", "k82"];
  const text = log
    .end()
    .text.replace(
      /^(.*)HTTP\/1.1 202 Accepted.*$/gm,
      (line) =>
        `${line}\n${line.replace("HTTP/1.1 202 Accepted", `Location: https://api.example.test/jobs/${jobs.shift()}`)}`,
    );
  assert.equal((await correlate(text)).owners.slice(2), [widget("db"), widget("web")]);
});

test("an id that ends like a sibling's name does not take the sibling's request", async () => {
  const log = applying("Create", A, B)
    .console(`${A}: Creation complete after 1s [id=/team-a/app]`)
    .rpc("r1", "POST", "/widgets", { name: "/team-b/app" });
  assert.is.not((await correlate(log.end())).owners[0], A);
});

test("a part of an object gets the write to its path, though the object has written it", async () => {
  const log = applying("Create", "acme_bucket.b").call("PUT", "/buckets/logs", { name: "logs" });
  log.applying("Create", "acme_bucket_policy.p").call("PUT", "/buckets/logs/policy", { name: "logs" });
  assert.equal((await correlate(log.end())).owners, ["acme_bucket.b", "acme_bucket_policy.p"]);
});

test("without a plan, a second write to a new object has no owner while another create has sent nothing", async () => {
  const ownersOf = async (...others) => {
    const log = applying("Create", A).call("POST", "/v1/widgets", { name: "a" }, 200, { id: "w-4711", name: "a" });
    log.applying("Create", ...others).call("PATCH", "/v1/widgets/w-4711", { colour: "red" });
    return (await correlate(log.end())).owners;
  };
  assert.equal(await ownersOf(), [A, A]);
  assert.is.not((await ownersOf("acme_paint.p"))[1], A);
});

test("a retry is the resource's whose request was refused", async () => {
  const log = applying("Create", A)
    .call("POST", "/widgets", { size: 1 }, 503)
    .applying("Create", B)
    .call("POST", "/widgets", { size: 1 });
  assert.equal((await correlate(log.end())).owners, [A, A]);
});

test("a token call is unattributed, even beside a single change", async () => {
  const log = applying("Create", A).call("POST", "/oauth2/token", "grant_type=client_credentials");
  assert.equal((await correlate(log.call("POST", "/widgets", {}).end())).owners, [undefined, A]);
});

test("parts that each rewrite their parent get the write that adds them", async () => {
  const parts = ["http", "mqtt"].map((name, at) => ({ address: `acme_lb_rule.r[${at}]`, after: { name } }));
  const log = applying("Create", ...parts.map(({ address }) => address))
    .call("PUT", "/balancers/edge", { rules: [{ name: "mqtt" }] })
    .call("PUT", "/balancers/edge", { rules: [{ name: "mqtt" }, { name: "http" }] });
  assert.equal((await correlate(log.end(), ...parts)).owners, [parts[1].address, parts[0].address]);
});

test("a request of unknown intent is no proof that nothing was written", async () => {
  const change = { address: A, before: { name: "w1", size: 5 }, after: { name: "w1", size: 9 } };
  const logWith = (method) =>
    applying("Update", A)
      .call(method, "/widgets/w1/test")
      .call("GET", "/widgets/w1", undefined, 200, change.before)
      .end();
  assert.equal((await correlate(logWith("POST"), change)).findings, []);
  assert.is((await correlate(logWith("GET"), change)).findings[0].cause, "not-sent");
});

test("each change of a batch sees the one call, and one that it lacks does not", async () => {
  const members = ["ana@example.com", "bo@example.com", "cy@example.com"];
  const changes = members.map((member, at) => ({ address: widget(at), after: { role: "viewer", member } }));
  const log = applying("Create", ...changes.map(({ address }) => address));
  log.call("POST", "/widgets:batchCreate", { items: changes.slice(0, 2).map(({ after }) => after) });
  const { operations, exchanges } = await correlate(log.end(), ...changes);
  const applied = operations.filter(({ kind, address }) => kind === "apply" && address);
  assert.equal([exchanges.length, applied.map((operation) => operation.exchanges.length)], [1, [1, 1, 0]]);
});

test("each change sees the list that was read after its write", async () => {
  const changes = ["one", "two"].map((name, at) => ({ address: widget(at), after: { name, size: 20 } }));
  const log = applying("Create", A, B);
  for (const { after } of changes) log.call("POST", "/widgets", after, 204);
  log.call("GET", "/widgets", undefined, 200, [changes[0].after, { name: "two", size: 10 }]);
  const { findings } = await correlate(log.end(), ...changes);
  assert.equal(
    findings.map(({ address, cause }) => [address, cause]),
    [[B, "api-changed"]],
  );
});

test("a log file alone gives a refresh its requests, by its type or its key", async () => {
  const log = new Scene().planning("acme_gadget.g", widget("cart"), widget("mail"), widget("new"));
  log.entry("DEBUG", `refresh: ${widget("new")}: no state, so not refreshing`);
  log.call("GET", "/widgets/shop-mail").call("GET", "/gadgets/17").call("GET", "/widgets/23");
  const { owners, operations } = await correlate(log.end());
  assert.equal(owners, [widget("mail"), "acme_gadget.g", widget("cart")]);
  assert.equal(
    operations.map(({ kind }) => kind),
    ["refresh", "refresh", "refresh"],
  );
});

test("among too many refreshes to rank, only a name decides", async () => {
  const log = new Scene().planning(...Array.from({ length: 300 }, (_, at) => widget(`k${at}`)));
  log.call("GET", "/widgets/app-k250").call("GET", "/widgets/other");
  assert.equal((await correlate(log.end())).owners, [widget("k250"), undefined]);
});

const ownersIn = ({ exchanges }) => exchanges.map(({ address }) => address);
const parallel = (...keys) => applying("Create", ...keys.map(widget));

test("a request goes to the resource whose planned name it holds whole", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "n-10" })
    .request("POST", "/widgets", { name: "n-1" });
  const plan = planJson(
    { address: 'acme_widget.w["x"]', after: { name: "n-1" } },
    { address: 'acme_widget.w["y"]', after: { name: "n-10" } },
  );
  assert.equal(ownersIn(await scanText(log.end().text, { planJson: plan })), [
    'acme_widget.w["y"]',
    'acme_widget.w["x"]',
  ]);
});

test("without a plan, the longest key in the object's name decides", async () => {
  const log = parallel("web", "web-eu")
    .request("POST", "/widgets", { name: "hc-web-eu" })
    .request("POST", "/widgets", { name: "hc-web" });
  assert.equal(ownersIn(await scanText(log.end().text)), ['acme_widget.w["web-eu"]', 'acme_widget.w["web"]']);
});

test("a request that fits two resources equally belongs to neither", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first" })
    .request("POST", "/widgets", { name: "second" });
  assert.equal(
    ownersIn(await scanText(log.end().text)),
    [undefined, undefined].map(() => null),
  );
});

test("a method of an object is that object's, and not an idle resource's of another type", async () => {
  const log = new Scene().begin().apply("acme_gadget.idle", "Create").apply("acme_widget.main", "Create");
  log.request("POST", "/widgets", { name: "w1" }).response(200).request("POST", "/widgets/w1/setLabels", {});
  assert.equal(ownersIn(await scanText(log.end().text)), ["acme_widget.main", "acme_widget.main"]);
});

test("a later warning's values pick the resource's requests out of its siblings'", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first", size: 700 })
    .request("POST", "/widgets", { name: "second", size: 900 });
  log.response(201, { name: "second", size: 512 }).response(201, { name: "first", size: 700 });
  log.warn([".size: was cty.NumberIntVal(900), but now cty.NumberIntVal(512)"], 'acme_widget.w["x"]');
  const report = await scanText(log.end().text);
  assert.equal([ownersIn(report)[1], report.findings[0].cause], ['acme_widget.w["x"]', "api-changed"]);
});

test("a write of a whole parent is the change's whose own part it changes", async () => {
  const rules = (changed) => ["web", "mail"].map((name) => ({ name, open: name === changed }));
  const plan = ["web", "mail"].map((name) => ({
    address: `acme_rule.${name}`,
    before: { name, open: false },
    after: { name, open: true },
  }));
  for (const name of ["web", "mail"]) {
    const log = applying("Update", "acme_rule.web", "acme_rule.mail")
      .call("GET", "/balancers/edge", undefined, 200, { rules: rules() })
      .call("PUT", "/balancers/edge", { rules: rules(name) });
    assert.is((await correlate(log.end().text, ...plan)).owners.at(-1), `acme_rule.${name}`);
  }
});

test("a read of a part is not given to a change by its type alone", async () => {
  const log = applying("Create", "acme_cluster.c", "acme_pool.p").call("GET", "/clusters/c-4711/pools");
  assert.is((await correlate(log.end().text)).owners.at(-1), undefined);
});

test("a module's key tells apart instances whose plans are equal", async () => {
  const [logs, site] = ["logs", "site"].map((key) => `module.store["${key}"].acme_file.seed`);
  const plan = [logs, site].map((address) => ({ address, after: { key: "robots.txt" } }));
  const log = applying("Create", logs, site).call("PUT", "/acme-site/robots.txt", {});
  assert.is((await correlate(log.end().text, ...plan)).owners.at(-1), site);
});

test.run();
