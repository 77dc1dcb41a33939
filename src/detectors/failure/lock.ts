// The "Lock Info" under a lock error is meant to describe the holder. Several backends print the caller's own there.
import { shellWord } from "./shell.js";

const WAIT = "wait for it, or pass -lock-timeout.";
/** The http backend. Only recent versions print the holder's Lock Info, and then its id is the one in the message. */
const HTTP = /HTTP remote state already locked(?:: ID=(?!Lock Info:)(\S*))?/;
/** The cloud and remote backends, whose lock id is `organization/workspace`. */
const CLOUD = /\(lock ID: "([^"\s]+)"\)/;
/** The pg backend, whose lock lasts as long as the holder's connection. */
const POSTGRES = /Workspace is already locked: |[Aa]lready locked for workspace creation: /;
/** A local state, whose lock is the operating system's. */
const LOCAL = /Error message: (?:resource temporarily unavailable|The process cannot access the file)/;

/** Advice for a state lock that could not be acquired. Returns nothing if the cause is not another run's lock. */
export function lockAdvice(text: string, status: number | undefined): string | undefined {
  const listedId = /Lock Info: ID: (?!Path:)([\w-]+)/.exec(text)?.[1];
  const named = HTTP.exec(text) ?? CLOUD.exec(text);
  const isPostgres = POSTGRES.test(text);
  // Locking also fails if a table, a permission or the network is missing.
  if (!listedId && !named && (status === 403 || /NotFound|AccessDenied|dial tcp|Expired/.test(text))) return undefined;

  const id = named ? named[1] : listedId;
  const isOwnInfo = listedId !== undefined && (isPostgres || id !== listedId);
  const holder = isOwnInfo ? undefined : /\bWho: (?!Version:)(\S+)/.exec(text)?.[1];
  const held = `Another run holds the lock${holder ? ` (${holder})` : ""}: ${WAIT}`;
  const caution = isOwnInfo ? " With this backend the Lock Info describes your own run, not the holder." : "";
  if (isPostgres || LOCAL.test(text))
    return `${held}${caution} The lock ends with that run's ${isPostgres ? "database session" : "process"}, and force-unlock cannot release it.`;
  const lookUp = isOwnInfo ? "Ask the backend who holds it, and only" : "Only";
  return `${held}${caution} ${lookUp} if that run is gone, run \`terraform force-unlock ${shellWord(id || "ID")}\`.`;
}
