import { test } from "uvu";
import { failed, returned, started, testFindings } from "../../support/failures.js";
import { ADDRESS, Log } from "../../support/logs.js";

testFindings([
  [
    "the provider's entry gives the detail of core's",
    failed(returned(started(), "Client Error", "the size is odd"), "Client Error").end().text,
    [{ address: ADDRESS, details: ["the size is odd"] }],
  ],
  [
    "also when it comes late",
    returned(failed(started(), "Client Error"), "Client Error", "the size is odd").end().text,
    [{ address: ADDRESS, details: ["the size is odd"] }],
  ],
  [
    "an error does not get the detail that was logged for another resource type",
    failed(returned(started(), "Client Error", "the size is odd", "acme_gadget"), "Client Error").end().text,
    [{ address: ADDRESS, details: undefined }],
  ],
  [
    "instances that fail together each get the detail that names them",
    ["pear", "plum"]
      .reduce(
        (log, key) => failed(log, "Client Error", `acme_widget.all["${key}"]`),
        returned(returned(new Log().begin(), "Client Error", "plum is taken"), "Client Error", "pear is odd"),
      )
      .end().text,
    [{ address: 'acme_widget.all["pear"]', details: ["pear is odd"] }, { details: ["plum is taken"] }],
  ],
]);

test.run();
