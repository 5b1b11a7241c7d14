// One document's routes, called from a page with a token.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Operations, routes } from "../api/operations.generated.ts";
import type { Entry } from "../api/schemas.generated.ts";
import { AnnalsError, invalid, refusal } from "../errors.ts";
import { abortable, pause } from "../http/abort.ts";
import { badReply, failure, parse, type Reply, seqOf } from "../http/reply.ts";
import { backoffMs, mayRetry } from "../http/retry.ts";
import type { Call, Operation, Options } from "../http/transport.ts";
import { checkId, target, toJson } from "../input.ts";
import { type GetToken, Token } from "./token.ts";

/** Someone is watching, so a failure is shown soon. */
const MAX_RETRIES = 3;
const TIMEOUT_MS = 60_000;
/** Three of the server's signs of life. */
const SILENCE_MS = 45_000;

const read = async (response: Response): Promise<Reply> => ({
  status: response.status,
  headers: Object.fromEntries(response.headers),
  text: await response.text(),
});

export class TokenClient {
  readonly #base: string;
  readonly #docId: string;
  readonly #token: Token;

  /** `url` may be relative to the page. */
  constructor(url: string | URL, docId: string, getToken: GetToken) {
    const page: string | undefined = Object(globalThis).document?.baseURI;
    const base = url && URL.canParse(String(url), page) ? new URL(url, page) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.search || base.hash)
      throw invalid("url must look like https://HOST or http://HOST:PORT/PATH");
    checkId("the document's id", docId);
    if (typeof getToken !== "function") throw invalid("getToken must be a function");
    this.#base = base.href.replace(/\/+$/, "");
    this.#docId = docId;
    this.#token = new Token(() => getToken(docId));
  }

  /** `ids` are those after the document's. Any call may be sent twice, so name `ifHead`. */
  async call<O extends Operation>(operation: O, call: Call<O>): Promise<Operations[O]["reply"]> {
    return parse(await this.#exchange(operation, call));
  }

  async content({ signal, ...query }: Options<"content">): Promise<{ seq: number; text: string }> {
    const reply = await this.#exchange("content", { query, signal });
    return { seq: seqOf(reply), text: reply.text };
  }

  /** The entries after a seq, and then new ones. It never ends, but throws with its connection. */
  async *entries(after: number, signal?: AbortSignal, onOpen?: () => void): AsyncGenerator<Entry> {
    const ended = new AbortController();
    const watch = () => setTimeout(() => ended.abort(), SILENCE_MS);
    let silence = watch();
    try {
      const both = AbortSignal.any(signal ? [ended.signal, signal] : [ended.signal]);
      const response = await this.#fetch("followDoc", { query: { after } }, both);
      if (!response.body || !response.headers.get("content-type")?.startsWith("text/event-stream"))
        throw badReply(await read(response));
      onOpen?.();
      const messages: EventSourceMessage[] = [];
      const parser = createParser({ onEvent: (message) => messages.push(message) });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(silence);
        silence = watch();
        parser.feed(chunk.value);
        for (const { event, data } of messages.splice(0)) {
          if (event === "entry") yield JSON.parse(data);
          if (event === "erased") throw erased();
        }
      }
      throw new Error("the stream ended");
    } catch (error) {
      throw this.#explain(error, signal);
    } finally {
      clearTimeout(silence);
      ended.abort();
    }
  }

  /** An entry that the log is known to have. */
  async entry(seq: number, signal?: AbortSignal): Promise<Entry> {
    const entries = this.entries(seq - 1, signal);
    const { value } = await entries.next();
    await entries.return(undefined);
    return value;
  }

  async #exchange<O extends Operation>(operation: O, call: Call<O>): Promise<Reply> {
    const { signal } = call;
    let uncertain = false;
    for (let failures = 0; ; failures++) {
      try {
        const timeout = AbortSignal.timeout(TIMEOUT_MS);
        const both = signal ? AbortSignal.any([timeout, signal]) : timeout;
        return await read(await this.#fetch(operation, call, both));
      } catch (thrown) {
        const error = this.#explain(thrown, signal);
        uncertain = error.uncertain ||= uncertain;
        if (failures === MAX_RETRIES || error.code === "timeout") throw error;
        if (!mayRetry(error, true)) throw error;
        await pause(backoffMs(failures + 1, error.retryAfterMs), signal);
      }
    }
  }

  /** Resolves with a 2xx reply. */
  async #fetch<O extends Operation>(
    operation: O,
    { ids = [], query, body }: Call<O>,
    signal: AbortSignal,
  ): Promise<Response> {
    const [method, template] = routes[operation];
    const url = this.#base + target(template, [this.#docId, ...ids], query as object | undefined);
    const send = (token: string) =>
      fetch(url, {
        method,
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: body === undefined ? undefined : toJson(body),
        signal,
      });
    const response = await abortable(this.#token.use(send), signal);
    if (!response.ok) throw failure(await read(response));
    return response;
  }

  /** Throws instead if the caller has aborted. */
  #explain(cause: unknown, signal: AbortSignal | undefined): AnnalsError {
    signal?.throwIfAborted();
    if (cause instanceof AnnalsError) return cause;
    const details = { cause, uncertain: true };
    return cause instanceof DOMException && /^(Timeout|Abort)Error$/.test(cause.name)
      ? new AnnalsError("timeout", `Annals at ${this.#base} did not answer in time`, details)
      : new AnnalsError(
          "connection_failed",
          `the connection to Annals at ${this.#base} failed: ${cause}`,
          details,
        );
  }
}

const erased = () =>
  refusal({
    title: "Not Found",
    status: 404,
    code: "doc_not_found",
    detail: "the document was erased",
    erased: true,
  });
