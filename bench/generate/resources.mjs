// Made-up resource types, their values, and how a plan prints them.

const number = (least, most) => (random) => least + random.below(most - least);
const choice =
  (...options) =>
  (random) =>
    random.pick(options);
const flag = choice(true, false);
const range = (random) => `10.${random.below(256)}.${random.below(256)}.0/24`;

/** Every type has these. Updates change the first. */
const COMMON = {
  timeout_seconds: number(1000, 90_000),
  description: (random) => `${random.word()} ${random.word()} for team ${random.word()} ${random.below(1000)}`,
  labels: (random) => ({ owner: random.word(), cost_center: `cc-${random.below(100_000)}` }),
};
const OPTIONAL = Object.entries({
  retention_days: number(1, 3650),
  max_connections: number(10, 5000),
  tier: choice("BASIC", "STANDARD", "PREMIUM"),
  location: choice("north-1", "south-2", "west-3"),
  deletion_protection: flag,
  public_access: flag,
  source_ranges: (random) => [range(random), range(random)],
  endpoint_url: (random) => `https://${random.word()}-${random.hex(6)}.example.com/${random.word()}`,
  image: (random) => `images.example.com/${random.word()}:${random.below(9)}.${random.below(40)}`,
  schedule: (random) => `${random.below(60)} ${random.below(24)} * * *`,
  health_check: (random) => [{ path: `/${random.word()}`, port: 1024 + random.below(9000), interval: 15 }],
  rule: (random) => [1, 2].map(() => ({ priority: random.below(60_000), action: "allow", source: range(random) })),
});
const NOUNS = "queue bucket topic gateway cluster volume function database router pipeline registry monitor".split(" ");

/** A provider's types, each with its own choice of attributes. */
export function typesOf(provider, random) {
  return NOUNS.map((noun) => ({
    provider,
    noun,
    name: `${provider.name}_${noun}`,
    attributes: [...Object.entries(COMMON), ...random.shuffled(OPTIONAL).slice(0, 4 + random.below(6))],
  }));
}

/** `prior` is what the object has, if it exists; `planned` what it is to have, if it is to stay. */
export function resourceOf(type, action, random) {
  const key = `${random.word()}-${random.hex(8)}`;
  const values = {
    name: `${key}-${type.noun}`,
    ...Object.fromEntries(type.attributes.map(([name, make]) => [name, make(random)])),
  };
  const updated = { ...values, timeout_seconds: values.timeout_seconds + 100 + random.below(900) };
  return {
    type,
    action,
    key,
    address: `module.${random.word()}.${type.name}.this["${key}"]`,
    id: values.name,
    prior: action === "Create" ? undefined : values,
    planned: action === "Delete" ? undefined : action === "Update" ? updated : values,
  };
}

function printed(name, value, mark, indent) {
  const line = (text, more = "") => `${indent}${more}${mark} ${text}`;
  if (typeof value !== "object") return [line(`${name} = ${JSON.stringify(value)}${mark === "-" ? " -> null" : ""}`)];
  const inner = `${indent}    `;
  const members = (object, quote) =>
    Object.entries(object).flatMap(([key, member]) => printed(`${quote}${key}${quote}`, member, mark, inner));
  if (!Array.isArray(value)) return [line(`${name} = {`), ...members(value, '"'), `${indent}  }`];
  if (typeof value[0] === "object")
    return value.flatMap((block) => ["", line(`${name} {`), ...members(block, ""), `${indent}  }`]);
  return [line(`${name} = [`), ...value.map((item) => line(`"${item}",`, "    ")), `${indent}  ]`];
}

/** The lines of one change in the console's plan. */
export function planText({ type, action, address, id, prior, planned }) {
  const [mark, fate] = { Create: ["+", "created"], Update: ["~", "updated in-place"], Delete: ["-", "destroyed"] }[
    action
  ];
  const all = (values) => Object.entries(values).flatMap(([name, value]) => printed(name, value, mark, "      "));
  const body =
    action === "Update"
      ? [
          `        id = "${id}"`,
          `        name = "${planned.name}"`,
          `      ~ timeout_seconds = ${prior.timeout_seconds} -> ${planned.timeout_seconds}`,
          `        # (${type.attributes.length - 1} unchanged attributes hidden)`,
        ]
      : action === "Create"
        ? ["      + id = (known after apply)", "      + created_at = (known after apply)", ...all(planned)]
        : all({ id, ...prior });
  return [`  # ${address} will be ${fate}`, `  ${mark} resource "${type.name}" "this" {`, ...body, "    }", ""];
}
