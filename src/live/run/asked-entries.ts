import { parseWholeJson } from "../../api/body/json.js";
import { RAW_OUTPUT } from "../../ingest/framing/raw-output.js";
import { EntryHeader } from "../../ingest/hclog/header.js";
import { objectOf, stringOf } from "../../model/value.js";
import { coreSetting, DEBUG, levelOf, pluginLevel, providerLevel, TRACE } from "./log-levels.js";

const LEVEL_WORD = /\[(TRACE|DEBUG|INFO|WARN|ERROR)\]/i;
/** A plugin that logs through Go's own logger is relayed at INFO, as in `[INFO]  provider.x: 2026/01/01 00:00:00 [DEBUG] …`. */
const INNER_LEVEL = /^(?:\S+: )?(?:[\d/:.TZ+-]+ ){0,2}\[(TRACE|DEBUG)\]/i;
const LOGGER = /^([a-z][\w.-]*): /;
const PROVIDER_NAME = /(?:terraform-provider-|^[^/]+\/[^/]+\/)([a-z\d-]+)/;

/** Picks, from the log of a run whose levels were raised, the entries that the user's own variables ask for. */
export class AskedEntries {
  private readonly header = new EntryHeader();
  private readonly providerLevels = new Map<string | undefined, number>();
  private isAsked = false;

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Takes each line in turn. One that starts no entry, such as a line of a request's body, goes with its entry. */
  includes(line: string): boolean {
    if (line.startsWith('{"@') && /^json$/i.test(coreSetting(this.env) ?? "")) this.isAsked = this.asksRecord(line);
    else if (this.header.read(line) && this.header.stamp) {
      const message = line.slice(this.header.start);
      const logger = LOGGER.exec(message)?.[1] ?? "";
      this.isAsked = this.asks(LEVEL_WORD.exec(line)?.[1], message, logger, logger);
    }
    return this.isAsked;
  }

  private asksRecord(line: string): boolean {
    const record = objectOf(parseWholeJson(line));
    const module = stringOf(record["@module"]) ?? "";
    // A provider's own loggers, such as `sdk.proto`, replace the name that Terraform gives it.
    const logger = /^(?:$|backend|cloud|stacks)/.test(module) ? module : "provider";
    const provider = stringOf(record.tf_provider_addr) ?? module;
    return this.asks(stringOf(record["@level"]), stringOf(record["@message"]) ?? "", logger, provider);
  }

  private asks(level: string | undefined, message: string, logger: string, provider: string): boolean {
    // Some providers print their requests when they see TF_LOG=DEBUG, and Terraform logs what they print at WARN.
    if (message.startsWith(RAW_OUTPUT) && this.levelOfLogger("provider", "") < DEBUG) return false;
    const detail = level ? Math.max(levelOf(level), levelOf(INNER_LEVEL.exec(message)?.[1])) : TRACE;
    return detail <= this.levelOfLogger(logger, provider);
  }

  private levelOfLogger(logger: string, provider: string): number {
    const [kind = ""] = logger.split(".");
    if (kind === "cloud" || kind === "stacks") return pluginLevel(this.env, kind);
    if (kind !== "provider" && kind !== "plugin") return levelOf(coreSetting(this.env));
    const name = PROVIDER_NAME.exec(provider)?.[1];
    const level = this.providerLevels.get(name) ?? providerLevel(this.env, name);
    this.providerLevels.set(name, level);
    return level;
  }
}
