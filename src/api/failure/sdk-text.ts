// How the common SDKs quote an API's failure in the text of an error.

import type { ApiFailure } from "../../model/failure.js";
import { SEARCHED } from "../error-text.js";

const STATUS_PHRASES =
  "Bad Request|Unauthorized|Payment Required|Forbidden|Not Found|Method Not Allowed|Conflict|Gone|Precondition Failed|Unprocessable|Too Many|Internal Server|Not Implemented|Bad Gateway|Service Unav|Gateway Time";

/** How the common SDKs put an HTTP status into an error. A process's "exit status" must not match. */
const STATUS_LEADS = [
  String.raw`(?<!exit |exited with |exit_)(?:status|response|http)[ _-]?(?:status|code)?(?: of| was)?\\?"?[:= (]{1,3}"?`,
  String.raw`(?<!exit )\bcode"?[:=] ?"?`,
  String.raw`\b(?:googleapi: |API |HTTP )Error:? \(?`,
  String.raw`\bHTTP/[\d.]{1,3} `,
  String.raw`https?://\S{1,500}(?::| giving up after \d+ attempt\(s\):) `,
  String.raw`\b(?:got|received|returned|responded with):? (?=\d{3}(?: instead|:| with|$))`,
].join("|");

const STATUS = new RegExp(
  String.raw`(?:${STATUS_LEADS})([45]\d\d)(?![\w.-]\w|\w)|\b([45]\d\d)[ :(]{1,2}(?:${STATUS_PHRASES})|(?:^|: )([45]\d\d)-(?=[a-z]{4})|(?:^|[ :])\[([45]\d\d)\] `,
  "i",
);

const SDK_ERROR_CODE = String.raw`(?<code>[A-Z][A-Za-z\d]*[a-z][A-Z.][\w.]*|[A-Z][a-z]+)`;

/** The forms in which SDKs quote an API. Each pattern also finds where the API's message ends. */
const SDK_ERROR_FORMS: RegExp[] = [
  /\bapi error (?<code>[\w.]+): (?<message>.+)/,
  new RegExp(String.raw`\bRequestID: [^,]*, (?:HostID: [^,]*, )?${SDK_ERROR_CODE}: (?<message>.+)`),
  new RegExp(
    String.raw`(?:^|: )${SDK_ERROR_CODE}: (?<message>(?:(?!: [A-Z]\w+[a-z][A-Z]\w+: ).)+?) status code: \d{3}, request id`,
  ),
  /\bgoogleapi: Error \d{3}: (?<message>.+?)(?: Details: \[.*?)?(?: ?, (?<code>[a-z][A-Za-z]+))?$/,
  /\bCode[=:] ?(?<code>[A-Z][\w.]+),? Message[=:] ?(?<message>[^"].*?)(?:, RequestId=| request id: | Data: |$)/,
  /\bStatusMessage: (?<message>.+?)\.? ErrorCode: (?<code>\w+)/,
  /\bError code \d+, message: (?<message>.+)/,
  /\bCode(?:=|: )"(?<code>[\w.]+)" Message(?:=|: )"(?<message>(?:[^"\\]|\\.)+)"/,
  /\bunexpected status \d{3}(?: \([^()]*\))? with (?:OData )?error: (?<code>[\w.]+): (?<message>.+)/,
  /(?:^|: )[45]\d\d-(?<code>[A-Za-z]\w+).*? Error Message: (?<message>.+?)(?: OPC request ID:| Suggestion:|$)/,
  /(?:^|: )[45]\d\d-(?<code>[A-Za-z]\w+), (?<message>.+?)(?: OPC request ID:| Suggestion:|$)/,
  /(?<!Provider\)\.\w{1,40}: )\brpc error: code = (?!Unavailable|Canceled|DeadlineExceeded)(?<code>\w+) desc = (?!grpc: )(?<message>.+)/,
  // A dump of the response, or its body, inside the message.
  /(?:"(?:code|error_?[cC]ode|__type)": ?"(?<code>[\w.]+)".{0,300}?)?"(?:[mM]essage|error_?[mM]essage|error_description|detail)": ?"(?<message>(?:[^"\\]|\\.)+)"/,
  /<Code>(?<code>[\w.]+)<\/Code> ?<Message>(?<message>[^<]+)</,
];

export function parseSdkText(whole: string): ApiFailure {
  const text = whole.slice(0, SEARCHED);
  const status = STATUS.exec(text)?.slice(1).find(Boolean);
  const form = SDK_ERROR_FORMS.find((candidate) => candidate.test(text));
  const { code, message } = form?.exec(text)?.groups ?? {};
  return {
    status: status ? Number(status) : undefined,
    code:
      code ??
      /\b(?:ERROR SDK_ERROR_CODE: |^[45]\d\d-)(\w+)|: (\w+Exception|ValidationError): /
        .exec(text)
        ?.slice(1)
        .find(Boolean),
    messages: message && whole.length <= SEARCHED ? [message.replace(/\\(["\\])/g, "$1").replace(/\\n/g, " ")] : [],
    call: /\boperation error ([\w -]+: \w+),/.exec(text)?.[1],
  };
}
