/** What an API said about a failure, whether a response shows it or an error's text quotes it. */
export interface ApiFailure {
  /** The HTTP status, if it is 400 or above. */
  readonly status?: number;
  /** The API's name for the failure, such as `AccessDenied`. */
  readonly code?: string;
  /** The API's messages, the main one first. Empty if nothing shows which words are the API's. */
  readonly messages: readonly string[];
  /** The state that a successful response gives its object, such as `CREATE_FAILED`. */
  readonly state?: string;
  /** The reasons given beside that state, as one text. */
  readonly stateReason?: string;
  /** The failed call as an SDK names it, such as `S3: PutObject`. */
  readonly call?: string;
}
