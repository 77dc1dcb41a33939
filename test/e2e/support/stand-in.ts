import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const REGION = "/compute/v1/projects/demo/regions/us-west1";

/**
 * A fake Compute API on loopback, with the one router that a NAT needs. It is also the proxy for every other host, and
 * rejects all of those requests, so that no traffic leaves the machine.
 */
export class StandIn {
  router = { name: "edge", nats: [] };
  /** The number of write requests received. */
  writes = 0;
  private gate = Promise.resolve();
  private server = createServer(async (request, response) => {
    const [status, body] = await this.respond(request.method, request.url.split("?")[0], await text(request));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  }).on("connect", (_request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));

  /** Starts the server, and returns its host and port. */
  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${this.server.address().port}`;
  }

  /** Blocks write requests until the returned function is called. */
  hold() {
    let release = () => {};
    this.gate = new Promise((resolve) => (release = resolve));
    return release;
  }

  close() {
    this.server.close().closeAllConnections();
  }

  private async respond(method, path, body) {
    const operation = { kind: "compute#operation", name: "operation-1", status: "DONE", region: REGION };
    if (path.startsWith(`${REGION}/operations/`)) return [200, operation];
    if (path !== `${REGION}/routers/edge`) return [404, { error: { code: 404, message: `${path} was not found` } }];
    if (method === "GET") return [200, this.router];
    this.writes++;
    await this.gate;
    this.router = { ...this.router, ...JSON.parse(body) };
    return [200, operation];
  }
}
