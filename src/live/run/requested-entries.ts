import { parseWholeJson } from "../../api/body/json.js";
import { RAW_OUTPUT } from "../../ingest/framing/raw-output.js";
import { EntryHeader } from "../../ingest/hclog/header.js";
import { objectOf, stringOf } from "../../model/value.js";
import { coreLogSetting, DEBUG, parseLogLevel, pluginLevel, providerLevel, TRACE } from "./log-levels.js";

const BRACKETED_LOG_LEVEL = /\[(TRACE|DEBUG|INFO|WARN|ERROR)\]/i;
/**
 * Terraform logs the output of a plugin that uses Go's standard logger at INFO, with the real level in the message:
 * `[INFO]  provider.x: 2026/01/01 00:00:00 [DEBUG] …`.
 */
const INNER_LEVEL = /^(?:\S+: )?(?:[\d/:.TZ+-]+ ){0,2}\[(TRACE|DEBUG)\]/i;
const LOGGER_NAME_PREFIX = /^([a-z][\w.-]*): /;
const PROVIDER_NAME = /(?:terraform-provider-|^[^/]+\/[^/]+\/)([a-z\d-]+)/;

/** Filters a log whose levels we raised, keeping only the entries that the user's own TF_LOG variables request. */
export class RequestedEntries {
  private readonly header = new EntryHeader();
  private readonly providerLevels = new Map<string | undefined, number>();
  private isRequested = false;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Call with each line in turn. A continuation line, such as part of a request body, is treated like its entry. */
  includes(line: string): boolean {
    if (line.startsWith('{"@') && /^json$/i.test(coreLogSetting(this.env) ?? ""))
      this.isRequested = this.isRecordRequested(line);
    else if (this.header.read(line) && this.header.stamp) {
      const message = line.slice(this.header.start);
      const logger = LOGGER_NAME_PREFIX.exec(message)?.[1] ?? "";
      this.isRequested = this.isEntryRequested(BRACKETED_LOG_LEVEL.exec(line)?.[1], message, logger, logger);
    }
    return this.isRequested;
  }

  private isRecordRequested(line: string): boolean {
    const record = objectOf(parseWholeJson(line));
    const module = stringOf(record["@module"]) ?? "";
    // A provider's own loggers, such as `sdk.proto`, replace the name that Terraform gives it.
    const logger = /^(?:$|backend|cloud|stacks)/.test(module) ? module : "provider";
    const provider = stringOf(record.tf_provider_addr) ?? module;
    return this.isEntryRequested(stringOf(record["@level"]), stringOf(record["@message"]) ?? "", logger, provider);
  }

  private isEntryRequested(level: string | undefined, message: string, logger: string, provider: string): boolean {
    // Some providers print their requests when they see TF_LOG=DEBUG, and Terraform logs what they print at WARN.
    if (message.startsWith(RAW_OUTPUT) && this.levelOfLogger("provider", "") < DEBUG) return false;
    const detail = level ? Math.max(parseLogLevel(level), parseLogLevel(INNER_LEVEL.exec(message)?.[1])) : TRACE;
    return detail <= this.levelOfLogger(logger, provider);
  }

  private levelOfLogger(logger: string, provider: string): number {
    const [kind = ""] = logger.split(".");
    if (kind === "cloud" || kind === "stacks") return pluginLevel(this.env, kind);
    if (kind !== "provider" && kind !== "plugin") return parseLogLevel(coreLogSetting(this.env));
    const name = PROVIDER_NAME.exec(provider)?.[1];
    const level = this.providerLevels.get(name) ?? providerLevel(this.env, name);
    this.providerLevels.set(name, level);
    return level;
  }
}
