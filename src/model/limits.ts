const MIB = 1024 * 1024;

/** The characters from which a body counts towards `heldBodies`. The limits on requests keep smaller ones in bounds. */
export const LARGE_BODY = 16_384;

/** Every buffer and table has a limit. An item past one is skipped, and the coverage names its line. */
export const LIMITS = {
  /** Characters in one line. */
  line: 64 * MIB,
  /** Characters in one log entry, dump or pasted record that spans lines. */
  record: 16 * MIB,
  /** Lines in one log entry, dump or resource's plan. */
  recordLines: 200_000,
  /** Fields in one log entry. */
  fields: 5_000,
  /** Lines in one error message or stack trace. */
  diagnosticLines: 2_000,
  /** Levels of nesting in JSON, XML, cty and plan text. */
  nesting: 200,
  /** Requests that await a response and carry an id. */
  openRequests: 5_000,
  /** Requests of one provider that await a response and must be paired by content. */
  anonymousRequests: 128,
  /** Resources that are being changed, or whose end the log does not show. */
  openOperations: 2_000,
  /** Runs of related requests that belong to no resource yet. */
  requestGroups: 200,
  /** Requests kept as evidence for one resource. */
  operationExchanges: 500,
  /** Characters in all the large bodies of a run that wait to be judged. */
  heldBodies: 64 * MIB,
  /** Elements of a list that are compared by meaning when they are in another order. */
  setElements: 500,
  /** Changes of one type whose writes are kept, to show which attributes have a field. */
  peers: 8,
  /** Characters in the calls of changes that are kept: once for peers, and once for the applies before a plan. */
  keptCalls: 8 * MIB,
  /** Characters in the calls of a run's refreshes that are kept to explain its plan and its changes. */
  refreshes: 32 * MIB,
  /** Changes of earlier applies that are kept to explain a later plan. Those of the last apply all are. */
  earlierChanges: 500,
  /** Providers, and Terragrunt units, in one log. */
  sources: 1_000,
  /** Distinct secrets. */
  secrets: 200_000,
  /** Notes of one kind in the coverage. */
  notes: 20,
} as const;
