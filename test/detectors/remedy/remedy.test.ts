import { test } from "uvu";
import { testFindings } from "../../support/failures.js";
import { ADDRESS, changeLog, planJson } from "../../support/logs.js";

const printed = (...body) =>
  [
    "Terraform will perform the following actions:",
    `  # ${ADDRESS} will be updated in-place`,
    '  ~ resource "acme_widget" "main" {',
    ...body.map((line) => `      ${line}`),
    "    }",
    "Plan: 0 to add, 1 to change, 0 to destroy.",
    "",
  ].join("\n");
const MASKED = '~ word = "****" -> "shop"';
const RESPELLED = '~ tier = "gold" -> "Gold"';

/** The JSON of a plan in which one instance of a module respells `tier`. */
function inModule(expression, keys) {
  const at = (key) => `module.app["${key}"].${ADDRESS}`;
  const changes = keys.map((key, index) => ({
    address: at(key),
    before: { tier: "gold" },
    after: { tier: index ? "gold" : "Gold" },
    actions: [index ? "no-op" : "update"],
  }));
  const module = { resources: [{ address: ADDRESS, expressions: { tier: expression } }] };
  const app = {
    expressions: { app: { references: ["each.value"] } },
    for_each_expression: { references: ["var.apps"] },
    module,
  };
  return JSON.stringify({
    ...JSON.parse(planJson(...changes)),
    configuration: { root_module: { module_calls: { app } } },
  });
}

/** The console's plan and its JSON, for one block in which `word` is masked. */
function withJson(before, after, expressions) {
  const configuration = { root_module: { resources: [{ address: ADDRESS, expressions }] } };
  return { planJson: JSON.stringify({ ...JSON.parse(planJson({ before, after })), configuration }) };
}

const LONG = "a-name-that-is-longer-than-the-api-allows";
const stored = (planned, kept, attribute = "label") => [
  changeLog({
    sent: { [attribute]: planned },
    returned: { [attribute]: kept },
    problems: [`.${attribute}: was cty.StringVal("${planned}"), but now cty.StringVal("${kept}")`],
  }),
  { planJson: planJson({ before: { name: "w1", [attribute]: "old" }, after: { name: "w1", [attribute]: planned } }) },
];
const withStored = (name, [log, options], expected) => [name, log, expected, options];

testFindings([
  [
    "a value from a variable is changed there, and not in a block that instances share",
    inModule({ references: ["var.app.tier", "var.app"] }, ["a", "b", "c"]),
    [
      {
        remedy: undefined,
        advice: /from var.app.tier, which module.app gets from var.apps.* `"gold"`. 3 instances share/,
      },
    ],
  ],
  [
    "a value from another resource needs another reference",
    inModule({ references: ["acme_plan.basic.title", "acme_plan.basic"] }, ["a"]),
    [{ remedy: undefined, advice: /from acme_plan.basic.title. Refer to an attribute that gives `"gold"`/ }],
  ],
  [
    "a shared literal says whom it changes",
    inModule({ constant_value: "Gold" }, ["a", "b"]),
    [{ remedy: 'tier = "gold"', advice: /^2 instances share/ }],
  ],
  [
    "a literal of one instance is only replaced",
    inModule({ constant_value: "Gold" }, ["a"]),
    [{ remedy: 'tier = "gold"', advice: /^One plan/ }],
  ],
  [
    "a list of objects that is an attribute is written as one",
    printed("~ rules = [", "    ~ {", `        ${RESPELLED}`, "      },", "  ]"),
    [{ remedy: /^rules = \[/ }],
  ],
  [
    "a block is written as a block",
    printed("~ rule {", `    ${RESPELLED}`, "  }"),
    [{ remedy: /^rule \{\n {2}tier = "gold"/ }],
  ],
  [
    "one of several blocks is named",
    printed("~ rule {", '      name = "web"', `    ${RESPELLED}`, "  }", "  # (1 unchanged block hidden)"),
    [{ remedy: /# the one with name = "web"/ }],
  ],
  [
    "a set's element has no index",
    printed("- rule {", '    - word = "****" -> null', "  }", "+ rule {", '    + word = "shop"', "  }"),
    [{ remedy: /\[rule\]/, advice: /any part of `rule`/ }],
  ],
  [
    "a block that may be a single block has no index",
    printed("~ rule {", `    ${MASKED}`, "  }"),
    [{ remedy: /\[rule\]/ }],
  ],
  [
    "a block that the plan's JSON shows to be in a list has an index",
    printed("~ rule {", `    ${MASKED}`, "  }"),
    [{ remedy: /\[rule\[0\]\.word\]/ }],
    withJson(
      { rule: [{ word: "****" }] },
      { rule: [{ word: "shop" }] },
      { rule: [{ word: { constant_value: "shop" } }] },
    ),
  ],
  [
    "one remedy covers the keys of a map",
    printed("~ limits = {", '    ~ "cpu" = "gold" -> "Gold"', '    ~ "disk" = "iron" -> "Iron"', "  }"),
    [0, 1].map(() => ({ remedy: /cpu = "gold"\n {2}disk = "iron"/ })),
  ],
  withStored("a value that the API cut is offered as it was stored", stored(LONG, LONG.slice(0, 30)), [
    { remedy: `label = "${LONG.slice(0, 30)}"`, advice: /cut at 30/ },
  ]),
  withStored("a value that the API rounded is offered as it was stored", stored("1500m", "2", "cpu"), [
    { remedy: 'cpu = "2"' },
  ]),
  withStored("a different word is not offered as a remedy", stored("gold", "iron"), [
    { cause: "api-changed", remedy: undefined },
  ]),
]);

test.run();
