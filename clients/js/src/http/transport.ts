// The API's operations as requests: typed, retried where that is safe, and ended by `close`.

import { type Operations, routes } from "../api/operations.generated.ts";
import { AnnalsError, closed, invalid } from "../errors.ts";
import { target, toJson } from "../input.ts";
import { abortable, onAbort, pause } from "./abort.ts";
import { parse, type Reply } from "./reply.ts";
import { backoffMs, mayRetry } from "./retry.ts";
import { type Request, Wire } from "./wire.ts";

export interface ClientOptions {
  /** The server, with a path if a proxy serves it under one. */
  url: string | URL;
  apiKey: string;
  /** How long the server may be silent during a request. 30 seconds by default; 0 is forever. */
  timeoutMs?: number;
  /** How long after a call a retry may still start. 30 seconds by default; 0 is never. */
  retryForMs?: number;
  /** Whether to ask for compressed replies. By default it does, unless the URL is a loopback one. */
  compression?: boolean;
  /** Whether its appends and streams may share requests with those of other clients of this URL. They do by default. */
  shareRequests?: boolean;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export type Operation = keyof Operations;
type Part<O extends Operation, P extends string> =
  Operations[O] extends Record<P, infer T> ? T : never;

/** An operation's query parameters, but for those of paging, and a signal. */
export type Options<O extends Operation> = Omit<Part<O, "query">, "cursor" | "limit"> & CallOptions;

export interface Call<O extends Operation> extends CallOptions {
  /** What the route's path names, in order. */
  ids?: readonly (string | number)[];
  query?: Part<O, "query">;
  header?: Part<O, "header">;
  body?: Part<O, "body">;
}

/** The writes that may be repeated after a lost reply. */
const IDEMPOTENT = new Set<Operation>([
  "changeSettings",
  "changeTenant",
  "compact",
  "createDoc",
  // It stores nothing.
  "createToken",
  "deleteComment",
  "deleteDoc",
  "deleteVersion",
  "eraseTenant",
  "prune",
  "rebuildSnapshots",
  // The client always sends `ifHead` with these two, but for a dry run.
  "restore",
  "revert",
  "saveComment",
  "saveSnapshot",
  "saveVersion",
  "search",
  "verifyDoc",
]);

/** These answer when their work is done, however much there is. */
const UNTIMED = new Set<Operation>([
  "compact",
  "erase",
  "eraseTenant",
  "importArchive",
  "rebuildSnapshots",
  "runRetention",
  "verifyAudit",
  "verifyDoc",
]);

export class Transport {
  readonly wire: Wire;
  readonly url: string;
  readonly apiKey: string;
  /** Whether it may share requests with other clients. A token opens no route that is shared. */
  readonly shares: boolean;
  readonly retryForMs: number;
  readonly timeoutMs: number;
  readonly #closing = new AbortController();
  readonly #destroyed = new AbortController();
  readonly #calls = new Set<Promise<unknown>>();

  constructor({
    url,
    apiKey,
    compression,
    shareRequests = true,
    timeoutMs = 30_000,
    retryForMs = 30_000,
  }: ClientOptions) {
    if (!Number.isSafeInteger(timeoutMs) || timeoutMs < 0)
      throw invalid("timeoutMs must be a whole number, 0 or more");
    if (!(retryForMs >= 0)) throw invalid("retryForMs must be 0 or more");
    this.wire = new Wire(url, apiKey, timeoutMs, compression);
    this.url = String(url);
    this.apiKey = apiKey.trim();
    this.shares = shareRequests && !this.apiKey.startsWith("annals-token.");
    this.retryForMs = retryForMs;
    this.timeoutMs = timeoutMs;
  }

  /** Aborted once no new call is taken. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Aborted once no request is sent. */
  get destroyed(): AbortSignal {
    return this.#destroyed.signal;
  }

  request<O extends Operation>(
    operation: O,
    { ids, query, header, body, signal }: Call<O>,
  ): Request {
    this.closing.throwIfAborted();
    const [method, template] = routes[operation];
    return {
      method,
      path: target(template, ids, query as object | undefined),
      headers: header as Request["headers"],
      body: body === undefined ? undefined : toJson(body),
      timeoutMs: UNTIMED.has(operation) ? 0 : undefined,
      signal,
    };
  }

  async call<O extends Operation>(
    operation: O,
    call: Call<O> = {},
  ): Promise<Operations[O]["reply"]> {
    return parse(await this.exchange(operation, call));
  }

  async exchange<O extends Operation>(operation: O, call: Call<O>): Promise<Reply> {
    const request = this.request(operation, call);
    // A repeated `If-Match` would fail on its own first success.
    const idempotent = request.method === "GET" || (IDEMPOTENT.has(operation) && !call.header);
    return this.track(this.#retry(() => this.wire.send(request), idempotent, call.signal));
  }

  /** A reply's headers, then its body as it arrives. */
  async *stream(
    request: Request,
    type: string,
    retryForMs = this.retryForMs,
  ): AsyncGenerator<Uint8Array | Reply["headers"], void> {
    const ended = new AbortController();
    const { signal } = ended;
    const undo = [request.signal, this.closing].map((each) =>
      onAbort(each, (reason) => ended.abort(reason)),
    );
    try {
      const open = () => this.wire.open({ ...request, signal }, type);
      const { headers, body } = await this.#retry(open, true, signal, retryForMs);
      yield headers;
      yield* body;
    } finally {
      for (const each of undo) each();
      ended.abort();
    }
  }

  /** Makes `close` wait for `work`. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#calls.add(work);
    return work.finally(() => this.#calls.delete(work));
  }

  async close(signal?: AbortSignal): Promise<void> {
    this.#closing.abort(closed());
    try {
      await abortable(Promise.allSettled(this.#calls), signal);
    } finally {
      this.#destroyed.abort(Object.assign(closed(), { uncertain: true }));
      await this.wire.destroy();
    }
  }

  async #retry<T>(
    attempt: () => Promise<T>,
    idempotent: boolean,
    signal?: AbortSignal,
    retryForMs = this.retryForMs,
  ): Promise<T> {
    const deadline = performance.now() + retryForMs;
    let uncertain = false;
    for (let failures = 0; ; failures++) {
      try {
        signal?.throwIfAborted();
        return await attempt();
      } catch (error) {
        signal?.throwIfAborted();
        this.destroyed.throwIfAborted();
        if (error instanceof AnnalsError) uncertain = error.uncertain ||= uncertain;
        if (!mayRetry(error, idempotent)) throw error;
        const wait = backoffMs(failures, error.retryAfterMs);
        if (performance.now() + wait > deadline) throw error;
        await pause(wait, signal, this.destroyed);
      }
    }
  }
}
