// A proxy in front of Annals that fails on request.

import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";

export class Relay {
  url = "";
  /** Whether to hang up on a request before Annals sees it. */
  drops = (_request: IncomingMessage) => false;
  /** Whether to hang up once Annals has answered. */
  losesReplyTo = (_request: IncomingMessage) => false;
  /** Runs before a request is passed on. */
  precedes = async (_request: IncomingMessage) => {};
  faults = 0;
  readonly #server = createServer();

  async start(target: string): Promise<this> {
    this.#server.on("request", async (request, response) => {
      const hangUp = () => {
        this.faults++;
        response.destroy();
      };
      if (this.drops(request)) return hangUp();
      await this.precedes(request);
      const onward = forward(
        target + request.url,
        { method: request.method, headers: request.headers },
        (reply) => {
          if (this.losesReplyTo(request)) return hangUp();
          response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
          reply.pipe(response);
        },
      );
      request.pipe(onward.on("error", () => response.destroy()));
      response.on("close", () => onward.destroy());
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  /** Breaks every connection, and drops the requests that `drops` picks from now on. */
  cut(drops = (_request: IncomingMessage) => true): void {
    this.drops = drops;
    this.#server.closeAllConnections();
  }

  mend(): void {
    this.drops = () => false;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}

export const isWrite = (request: IncomingMessage) => request.method === "POST";
export const isStream = (request: IncomingMessage) => request.url?.includes("/events") === true;
