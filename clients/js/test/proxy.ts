// A proxy between a client and the server under test, which records requests and stages faults.

import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { createGzip } from "node:zlib";

export interface Exchange {
  method: string;
  path: string;
  body: Buffer;
  response: ServerResponse;
  /** Passes the request on, and its reply back. */
  forward(options?: { gzip?: boolean; path?: string }): Promise<void>;
  /** Passes the request on, and hangs up instead of passing its reply back. */
  loseReply(): Promise<void>;
  answer(status: number, body: string | object, headers?: Record<string, string>): void;
}

export type Handler = (exchange: Exchange) => unknown;

export interface TestProxy {
  url: string;
  seen: Exchange[];
  /** Each takes one request, before `otherwise` takes the rest. */
  script: Handler[];
  otherwise: Handler;
}

export const docIdsOf = ({ body }: Exchange): string[] =>
  JSON.parse(body.toString()).appends.map(({ docId }: { docId: string }) => docId);

export const problem = (status: number, code: string) => ({
  title: "Refused",
  status,
  code,
  detail: code,
});

/** It stops with the test. */
export async function startProxy(t: TestContext, upstream: string): Promise<TestProxy> {
  const proxy: TestProxy = { url: "", seen: [], script: [], otherwise: (each) => each.forward() };
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const { method = "", url = "", headers } = incoming;
    const ask = async (path = url) =>
      (
        await once(request(upstream, { method, path, headers, agent: false }).end(body), "response")
      )[0];
    const exchange: Exchange = {
      method,
      path: url,
      body,
      response,
      async forward({ gzip, path } = {}) {
        const reply = await ask(path).catch(() => undefined);
        if (!reply) return void response.destroy();
        const { "content-length": _, ...kept } = reply.headers;
        response
          .writeHead(reply.statusCode, gzip ? { ...kept, "content-encoding": "gzip" } : kept)
          .flushHeaders();
        pipeline(gzip ? [reply, createGzip(), response] : [reply, response], () => {});
      },
      async loseReply() {
        await buffer(await ask());
        response.destroy();
      },
      answer(status, content, more) {
        const plain = typeof content === "string";
        response.writeHead(status, {
          "content-type": plain ? "text/html" : "application/json",
          ...more,
        });
        response.end(plain ? content : JSON.stringify(content));
      },
    };
    proxy.seen.push(exchange);
    await (proxy.script.shift() ?? proxy.otherwise)(exchange);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  t.after(() => server.close().closeAllConnections());
  return proxy;
}
