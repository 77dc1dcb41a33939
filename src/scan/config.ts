import { readFile } from "node:fs/promises";
import type { ErrorObject } from "ajv";
import { RULES } from "../detectors/index.js";
import { describeFileError } from "../ingest/input/source.js";
import type { Config } from "../model/config.js";
import { codeOf, InputError, messageOf } from "../model/errors.js";
import { readPackageFile } from "./package.js";

export const CONFIG_FILE = ".tflog-scan.json";

/** Builds a key such as `ignore[0].reason` from a JSON pointer and an optional last step. */
function configKeyOf(pointer: string, last?: string): string {
  const steps = [...pointer.split("/").slice(1), ...(last === undefined ? [] : [last])];
  return steps.map((step, index) => (/^\d+$/.test(step) ? `[${step}]` : index ? `.${step}` : step)).join("");
}

function describe({ keyword, instancePath, params, propertyName, parentSchema, message }: ErrorObject): string {
  const key = configKeyOf(instancePath, params.additionalProperty ?? params.missingProperty ?? propertyName);
  if (key === "version") return "version is not 1, the only one that this release reads. Upgrade tflog-scan";
  switch (keyword) {
    case "additionalProperties":
      return `${key} is not a known key. Use one of ${Object.keys(parentSchema?.properties).join(", ")}`;
    case "required":
      return `${key} is missing. Add it`;
    case "enum":
      return `${key} ${propertyName ? "is not the name of a rule" : "has an unknown value"}. Use one of ${params.allowedValues.join(", ")}`;
    case "minProperties":
      return `${key} would ignore every finding. Give it a rule, an address or an attribute`;
    case "pattern":
    case "minLength":
      return key.startsWith("secretNames")
        ? `${key} is not a valid name. Use letters, digits, - and _ only`
        : `${key} is empty. Fill it in`;
    default:
      return `${key || "its content"} ${message}. Correct it`;
  }
}

/** Returns a valid configuration, or throws an `InputError` that names `origin` and the key at fault. */
export async function checkedConfig(data: unknown, origin: string): Promise<Config> {
  // Ajv is loaded only here, because it would nearly triple the start-up time of a scan without a configuration.
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ allErrors: true, verbose: true, validateSchema: false, meta: false });
  const schema: object = JSON.parse(readPackageFile("schemas/config.schema.json"));
  const isConfig = ajv.compile<Config>({ ...schema, definitions: { rule: { enum: RULES.map(({ name }) => name) } } });
  if (isConfig(data)) return data;
  // Report the root cause: a newer version also causes unknown keys, and a misspelt key also causes a missing one.
  const errors = isConfig.errors ?? [];
  const error =
    errors.find(({ instancePath }) => instancePath === "/version") ??
    errors.find(({ keyword }) => keyword === "additionalProperties") ??
    errors.find(({ keyword }) => keyword !== "minProperties") ??
    errors[0];
  throw new InputError(`${origin}: ${error ? describe(error) : "it is not valid"}.`);
}

function parsed(bytes: Buffer, path: string): unknown {
  // Windows PowerShell writes UTF-16, and a decoder drops the byte order mark.
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may be some other file, with secrets.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new InputError(
      `${path} is not valid JSON${where}. Correct it; comments and trailing commas are not allowed.`,
    );
  }
}

/** Reads the configuration at `path`, or else the working directory's `.tflog-scan.json` if there is one. */
export async function loadConfig(path?: string): Promise<Config> {
  const file = path ?? CONFIG_FILE;
  const bytes = await readFile(file).catch((error: unknown) => {
    if (path !== undefined || codeOf(error) !== "ENOENT") throw describeFileError(file, error);
  });
  return bytes ? checkedConfig(parsed(bytes, file), file) : {};
}
