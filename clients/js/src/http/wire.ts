// Single HTTP exchanges with one server, over connections that are kept open.

import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createGunzip, gunzip } from "node:zlib";
import { type Dispatcher, Pool } from "undici";
import { invalid } from "../errors.ts";
import { abortable, onAbort } from "./abort.ts";
import { badReply, failure, interruption, type Reply } from "./reply.ts";

export interface Request {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  headers?: Record<string, string | undefined>;
  body?: string | Uint8Array | AsyncIterable<string | Uint8Array>;
  /** How long the server may be silent, in place of the client's limit. 0 is forever. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Takes the body of a 2xx reply as it arrives, in place of the reply's `text`. */
  onData?: (chunk: Buffer) => void;
}

/** There, compressing a reply takes longer than sending it whole. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export class Wire {
  readonly #origin: string;
  readonly #prefix: string;
  readonly #headers: Record<string, string>;
  readonly #pool: Pool;

  constructor(url: string | URL, apiKey: string, timeoutMs: number, compression?: boolean) {
    const base = URL.canParse(String(url)) ? new URL(url) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.search || base.hash) {
      throw invalid("url must look like https://HOST or http://HOST:PORT/PATH");
    }
    if (typeof apiKey !== "string" || !/^\s*[ -~]*[!-~]\s*$/.test(apiKey)) {
      throw invalid(
        "apiKey must be a key that Annals issued; it is missing or has other characters",
      );
    }
    this.#origin = base.origin;
    this.#prefix = base.pathname.replace(/\/+$/, "");
    this.#headers = {
      authorization: `Bearer ${apiKey.trim()}`,
      "accept-encoding": (compression ?? !LOOPBACK.test(base.hostname)) ? "gzip" : "identity",
      "content-type": "application/json",
    };
    this.#pool = new Pool(base.origin, {
      connectTimeout: Math.min(timeoutMs || Infinity, 10_000),
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    });
  }

  /** Resolves with a whole 2xx reply. Every append passes here, so it makes no stream. */
  send(request: Request): Promise<Reply> {
    const { signal } = request;
    const exchange = new Promise<Reply>((resolve, reject) => {
      signal?.throwIfAborted();
      const reply: Reply = { status: 0, headers: {}, text: "" };
      const chunks: Buffer[] = [];
      let forget: (() => void) | undefined;
      const finish = (body: Buffer) => {
        reply.text = body.toString();
        if (reply.status < 300) resolve(reply);
        else reject(failure(reply));
      };
      this.#pool.dispatch(this.#options(request), {
        // This comes just before the first byte is written.
        onConnect(abort) {
          forget = onAbort(signal, () => abort());
        },
        onHeaders(status, raw) {
          reply.status = status;
          for (let at = 0; at < raw.length; at += 2) {
            reply.headers[raw[at].toString("latin1").toLowerCase()] =
              raw[at + 1].toString("latin1");
          }
          return true;
        },
        onData(chunk) {
          if (request.onData && reply.status < 300) request.onData(chunk);
          else chunks.push(chunk);
          return true;
        },
        onComplete() {
          forget?.();
          const body = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
          if (reply.headers["content-encoding"] !== "gzip" || body.length === 0) finish(body);
          else gunzip(body, (error, plain) => (error ? reject(badReply(reply)) : finish(plain)));
        },
        onError: (error) => {
          forget?.();
          reject(interruption(error, this.#origin, forget !== undefined));
        },
      });
    });
    return abortable(exchange, signal);
  }

  /** Resolves with a 2xx reply of media type `type`. Read its body, or abort the request. */
  async open(
    request: Request,
    type: string,
  ): Promise<{ headers: Reply["headers"]; body: AsyncIterable<Uint8Array> }> {
    const { signal } = request;
    const origin = this.#origin;
    const fail = (error: unknown): never => {
      signal?.throwIfAborted();
      throw interruption(error, origin, true);
    };
    const opened = await abortable(
      this.#pool.request({ ...this.#options(request), signal }),
      signal,
    ).catch(fail);
    const status = opened.statusCode;
    const headers = opened.headers as Reply["headers"];
    // Reading reports a stream's error; without a listener it would also end the process.
    const ignore = () => {};
    let body: Readable = opened.body.on("error", ignore);
    if (headers["content-encoding"] === "gzip") body = pipeline(body, createGunzip(), ignore);
    if (status >= 300 || !headers["content-type"]?.startsWith(type)) {
      throw failure({ status, headers, text: await text(body).catch(fail) });
    }
    const chunks = (async function* () {
      try {
        yield* body;
      } catch (error) {
        fail(error);
      }
    })();
    return { headers, body: chunks };
  }

  /** Breaks off whatever is still under way. */
  destroy(): Promise<void> {
    return this.#pool.destroy();
  }

  #options({ method, path, headers, body, timeoutMs }: Request): Dispatcher.DispatchOptions {
    return {
      method,
      path: this.#prefix + path,
      headers: headers ? { ...this.#headers, ...headers } : this.#headers,
      // undici takes any async iterable, though its types name only streams.
      body: body as Dispatcher.DispatchOptions["body"],
      headersTimeout: timeoutMs,
      bodyTimeout: timeoutMs,
    };
  }
}
