import { type Command, Option } from "commander";
import { fileSource, type Source, streamSource } from "../ingest/input/source.js";
import { InputError } from "../model/errors.js";
import { Repository } from "../report/sources/repository.js";
import { loadConfig } from "../scan/config.js";
import type { ScanOptions } from "../scan/scan.js";
import { Output } from "./output.js";

/** The flags of every command that reads a log. */
export interface InputFlags {
  plan?: string;
  protoDir?: string;
  config?: string;
  showSecrets?: boolean;
  anonymize?: boolean;
}

export function withInputFlags(command: Command): Command {
  return command
    .option("--plan <file>", "the run's plan as JSON, from `terraform show -json`")
    .option("--proto-dir <dir>", "folder of provider protocol dumps, as set in TF_LOG_SDK_PROTO_DATA_DIR")
    .option("--config <file>", "configuration file to use instead of .tflog-scan.json")
    .option("--show-secrets", "do not hide secrets")
    .option(
      "--anonymize",
      "also replace account, project and subscription ids, e-mail addresses and public IPs with aliases",
    )
    .on("option:show-secrets", Output.keepFilesPrivate);
}

export function formatOption(formats: readonly string[]): Option {
  return new Option("-f, --format <format>", "output format").choices(formats).default(formats[0]);
}

export async function sourcesOf(files: readonly string[]): Promise<Source[]> {
  const paths = files.length ? files : ["-"];
  if (paths.includes("-") && process.stdin.isTTY) {
    throw new InputError("no input. Pass a log file or pipe a log in. See --help for examples.");
  }
  if (paths.indexOf("-") !== paths.lastIndexOf("-"))
    throw new InputError("standard input can be read only once. Use - for only one argument.");
  return Promise.all(paths.map((path) => (path === "-" ? streamSource(process.stdin) : fileSource(path))));
}

/** `module` is the folder of the root module, if that is not the working directory. */
export async function scanOptionsOf(flags: InputFlags, module?: string): Promise<ScanOptions> {
  const { plan, protoDir, showSecrets, anonymize } = flags;
  const repository = new Repository();
  const locate: ScanOptions["locate"] = (finding) => repository.blockOf(finding, module);
  return { plan, protoDir, showSecrets, anonymize, locate, config: await loadConfig(flags.config) };
}
