import { test } from "uvu";
import * as assert from "uvu/assert";
import { SIGNALS } from "../../../src/correlate/attribution/signals.js";
import { correlate } from "./correlate.js";
import { applying, Scene, widget } from "./scenes.js";

const [A, B] = [widget(0), widget(1)];
const [PART_A, PART_B] = ["acme_router_nat.n[0]", "acme_router_nat.n[1]"];

/** By the start of a signal's name: a log, its plan, and whose its last request is. */
const CASES = {
  "the resource was still waiting": [
    applying("Update", A, B)
      .request("PUT", "/widgets/7", { name: "seven" })
      .console(`${A}: Still modifying... [id=7, 10s elapsed]`, `${B}: Still modifying... [id=8, 10s elapsed]`)
      .request("PUT", "/racks/1", { tier: "dark-gold", note: "front" }),
    [
      {
        address: A,
        before: { name: "seven" },
        after: { name: "seven", tier: "dark-gold", note: "front", rack: "racks/1" },
      },
      { address: B, before: { name: "eight" }, after: { name: "eight", tier: "dark-gold" } },
    ],
    B,
  ],
  "it is for an object with a different name": [
    new Scene()
      .planning()
      .console(`${A}: Refreshing state... [id=shop/web-55]`)
      .vertex(B)
      .call("GET", "/shop/widgets/web-64"),
    [],
    B,
  ],
  "a refresh sends no writes": [
    new Scene()
      .planning()
      .console("acme_router.r: Refreshing state... [id=routers/edge]")
      .call("GET", "/routers/edge")
      .console(`${PART_A}: Refreshing state... [id=edge/out]`)
      .call("GET", "/routers/edge"),
    [],
    PART_A,
  ],
  "the requests continued long after": [
    applying("Create", A, B)
      .rpc("r1", "POST", "/widgets", { size: 1 })
      .entry("TRACE", `vertex "${A}": visit complete`)
      .after(60)
      .rpc("r1", "GET", "/widgets/7"),
    [],
    B,
  ],
  "it names another resource": [
    applying("Update", A, B).call("PUT", "/widgets/first", { zone: "north", tier: "gold", owner: "ops", plan: "big" }),
    [
      { address: A, before: { name: "first" }, after: { name: "first" } },
      { address: B, before: {}, after: { name: "second", zone: "north", tier: "gold", owner: "ops", plan: "big" } },
    ],
    A,
  ],
  "the resource has already sent": [
    applying("Create", A)
      .call("POST", "/widgets", { name: "web", size: 1 })
      .applying("Create", B)
      .call("POST", "/widgets", { name: "web", size: 2 }),
    [],
    B,
  ],
  "the provider's last log line": [
    applying("Update", PART_A, PART_B)
      .plugin('[DEBUG] Updating RouterNat "edge/two": map[string]interface {}{}')
      .call("PATCH", "/routers/edge", { nats: [{ name: "one" }, { name: "two" }] }),
    ["one", "two"].map((name, at) => {
      const state = { id: `edge/${name}`, name, router: "edge" };
      return { address: [PART_A, PART_B][at], before: state, after: state };
    }),
    PART_B,
  ],
  "it contains the resource's id": [
    new Scene()
      .begin()
      .console(`${A}: Modifying... [id=w-1]`, `${B}: Modifying... [id=w-10]`)
      .call("POST", "/widgets:resize", { target: "w-10" }),
    [],
    B,
  ],
  "it contains the resource's planned values": [
    applying("Create", A, B).call("POST", "/widgets", { colour: "green" }),
    [
      { address: A, after: { colour: "red" } },
      { address: B, after: { colour: "green" } },
    ],
    B,
  ],
  "it contains the name or instance key": [
    applying("Update", widget("cart"), widget("search")).call("POST", "/", { WidgetArn: "arn:widget/shop-cart/73e2" }),
    [],
    widget("cart"),
  ],
  "it contains the values that Terraform warned about": [
    applying("Create", A, B)
      .call("POST", "/widgets", { size: 700 }, 201, { size: 700 })
      .call("POST", "/widgets", { size: 900 }, 201, { size: 512 })
      .warn([".size: was cty.NumberIntVal(900), but now cty.NumberIntVal(512)"], A),
    [],
    A,
  ],
  "the resource's error quotes it": [
    applying("Create", A, B)
      .call("POST", "/widgets", { kind: "pear" }, 400, { message: "No such kind: pear" })
      .call("POST", "/widgets", { kind: "plum" }, 400, { message: "No such kind: plum" })
      .fail(A, "creating: No such kind: plum")
      .fail(B, "creating: No such kind: pear"),
    [],
    A,
  ],
  "its path or action matches the resource type": [
    applying("Update", "acme_gadget.g", A).call("PUT", "/widgets/7", {}),
    [],
    A,
  ],
  "it is a create or delete": [
    applying("Update", A).applying("Create", B).rpc("r1", "POST", "/widgets", { size: 1 }),
    [],
    B,
  ],
  "the resource had not yet sent": [
    applying("Update", A).call("PUT", "/widgets/7", {}).applying("Update", B).call("PUT", "/widgets/8", {}),
    [],
    B,
  ],
  "the resource had finished": [
    applying("Update", A)
      .call("PUT", "/widgets/7", {})
      .applying("Update", B)
      .call("PUT", "/widgets/8", {})
      .console(`${A}: Modifications complete after 1s`)
      .call("POST", "/widgets:flush", {}),
    [],
    B,
  ],
};

for (const signal of SIGNALS) {
  test(`this signal alone decides a request's resource: ${signal.name}`, async () => {
    const [, [log, plan, owner]] = Object.entries(CASES).find(([start]) => signal.name.startsWith(start));
    const text = log.end().text;
    assert.is((await correlate(text, ...plan)).owners.at(-1), owner);
    const { weigh } = signal;
    signal.weigh = () => 0;
    try {
      assert.is.not((await correlate(text, ...plan)).owners.at(-1), owner);
    } finally {
      signal.weigh = weigh;
    }
  });
}

test.run();
