// The "Lock Info" under a lock error is meant to describe the holder. Several backends print the caller's own there.
import { shellWord } from "./shell.js";

const HELD = /already locked|ConditionalCheckFailed|PreconditionFailed|conditionNotMet|LeaseAlreadyPresent/i;
/** The pg backend adds the caller's own Lock Info to these too. */
const DATABASE_ERROR = /Error message: (?:pq: |dial tcp|driver: |read tcp|EOF)/;
/** The http backend. Only recent versions print the holder's Lock Info, and then its id is the one in the message. */
const HTTP = /HTTP remote state already locked(?:: ID=(?!Lock Info:)(\S*))?/;
/** The cloud and remote backends, whose lock id is `organization/workspace`. */
const CLOUD = /\(lock ID: "([^"\s]+)"\)/;
/** The pg backend, whose lock lasts as long as the holder's connection. */
const POSTGRES = /Workspace is already locked: |[Aa]lready locked for workspace creation: /;
/** A local state, whose lock is the operating system's. */
const LOCAL = /Error message: (?:resource temporarily unavailable|The process cannot access the file)/;

/** Advice for a state lock that could not be acquired. Returns nothing if the cause is not another run's lock. */
export function lockAdvice(text: string): string | undefined {
  const listedId = /Lock Info: ID: (?!Path:)([\w-]+)/.exec(text)?.[1];
  const named = HTTP.exec(text) ?? CLOUD.exec(text);
  const isPostgres = POSTGRES.test(text);
  if (/HTTP remote state endpoint (?:requires|invalid) auth/.test(text))
    return "The state backend rejected the credentials: check its username and password, or TF_HTTP_USERNAME and TF_HTTP_PASSWORD.";
  if (/terraformlockid\W* was empty/.test(text))
    return "The state's blob has a lease with no lock id, which force-unlock cannot release. If no run is active, break the lease in Azure.";
  // Every error of locking has the same summary, also a missing table, permission or network.
  if (!(listedId && !DATABASE_ERROR.test(text)) && !named && !LOCAL.test(text) && !HELD.test(text)) return undefined;

  const id = named ? named[1] : listedId;
  const isOwnInfo = listedId !== undefined && (isPostgres || id !== listedId);
  const holder = isOwnInfo ? undefined : /\bWho: (?!Version:)(\S+)/.exec(text)?.[1];
  const held = `Another run holds the lock${holder ? ` (${holder})` : ""}: wait for it${listedId ? ", or pass -lock-timeout" : ""}.`;
  const caution = isOwnInfo ? " With this backend the Lock Info describes your own run, not the holder." : "";
  if (isPostgres || LOCAL.test(text))
    return `${held}${caution} The lock ends with that run's ${isPostgres ? "database session" : "process"}, and force-unlock cannot release it.`;
  const lookUp = isOwnInfo ? "Ask the backend who holds it, and only" : "Only";
  return `${held}${caution} ${lookUp} if that run has ended, run \`terraform force-unlock ${shellWord(id || "ID")}\`.`;
}
