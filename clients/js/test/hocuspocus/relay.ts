// The way from Hocuspocus to Annals, with faults that last until they are mended.

import type { Exchange, TestProxy } from "../proxy.ts";

export class Relay {
  readonly url: string;
  /** Whether to hang up on a request before Annals sees it. */
  drops = (_request: Exchange) => false;
  /** Whether to hang up once Annals has answered. */
  losesReplyTo = (_request: Exchange) => false;
  /** Runs before a request is passed on. */
  precedes = async (_request: Exchange) => {};
  /** A larger request gets 413, as from nginx. */
  maxBytes = Infinity;
  faults = 0;
  readonly #proxy: TestProxy;

  constructor(proxy: TestProxy) {
    this.#proxy = proxy;
    this.url = proxy.url;
    proxy.otherwise = async (request) => {
      await this.precedes(request);
      if (this.drops(request)) request.response.destroy();
      else if (request.body.length > this.maxBytes) request.answer(413, "<h1>Too large</h1>");
      else if (this.losesReplyTo(request)) await request.loseReply();
      else return request.forward();
      this.faults++;
    };
  }

  /** Breaks the open streams, and drops every request from now on. */
  cut(): void {
    this.drops = () => true;
    for (const { response } of this.#proxy.seen.filter(isStream)) response.destroy();
  }

  /** How many connections are open. */
  connections(): number {
    return new Set(
      this.#proxy.seen
        .map(({ response }) => response.req.socket)
        .filter((socket) => !socket.destroyed),
    ).size;
  }

  mend(): void {
    this.drops = () => false;
  }
}

export const isWrite = ({ method }: Exchange) => method === "POST";
export const isStream = ({ path }: Exchange) => path.includes("/events");
