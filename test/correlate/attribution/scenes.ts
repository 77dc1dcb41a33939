import { Log } from "../../support/logs.js";

/** A log that can also pass time, and write the entries of a provider built on the plugin framework. */
export class Scene extends Log {
  calls = 0;

  after(seconds) {
    this.time += seconds * 1000;
    return this;
  }

  planning(...addresses) {
    this.begin().entry("DEBUG", "Starting graph walk: walkPlan");
    for (const address of addresses) this.vertex(address);
    return this;
  }

  vertex(name, references = "") {
    return this.entry("DEBUG", `ReferenceTransformer: ${JSON.stringify(name)} references: [${references}]`);
  }

  applying(action, ...addresses) {
    for (const address of addresses) this.apply(address, action);
    return this;
  }

  call(method, path, sent, status = 200, returned = undefined) {
    return this.request(method, path, sent).response(status, returned);
  }

  /** One call of the RPC `id`, for a widget. */
  rpc(id, method, path, sent, status = 200, returned = undefined, name = "ApplyResourceChange") {
    const shared = `tf_http_trans_id=t${++this.calls} tf_req_id=${id} tf_rpc=${name} tf_resource_type=acme_widget timestamp=x`;
    const quoted = (body) => JSON.stringify(JSON.stringify(body) ?? "");
    return this.plugin(
      `Sending HTTP Request: tf_http_op_type=request tf_http_req_method=${method} tf_http_req_uri=${path} tf_http_req_body=${quoted(sent)} ${shared}`,
      `Received HTTP Response: tf_http_op_type=response tf_http_res_status_code=${status} tf_http_res_body=${quoted(returned)} ${shared}`,
    );
  }

  fail(address, message) {
    return this.entry("ERROR", `vertex ${JSON.stringify(address)} error: ${message}`);
  }

  interrupt() {
    return this.entry("WARN", "terraform: Stop called, initiating interrupt sequence");
  }
}

export const applying = (action, ...addresses) => new Scene().begin().applying(action, ...addresses);
export const widget = (key) => `acme_widget.w[${JSON.stringify(key)}]`;
