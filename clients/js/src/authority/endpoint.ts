// In the editor: how a message gets to the authority, and its reply back.

import { abortable, onAbort } from "../http/abort.ts";
import { CollabError, type CollabErrorCode, type Message } from "./protocol.ts";

/** Takes a message to `handle`, and resolves with the reply. If it rejects, it is tried again. */
export type Send = (message: Message, signal: AbortSignal) => Promise<unknown>;

/** A URL that takes each message as a POST of JSON, or a transport of your own. */
export type Endpoint = string | URL | Send;

/** A connection can die without a sign. */
const TIMEOUT_MS = 120_000;

/** The statuses of the application's own server that another attempt would get again. */
const REFUSALS: Record<number, CollabErrorCode> = {
  400: "invalid_request",
  401: "forbidden",
  403: "forbidden",
  404: "doc_not_found",
  413: "too_large",
};

/** The member that each reply must have. */
const EXPECTED = { load: "doc", pull: "updates", push: "accepted" };

async function post(url: string | URL, message: Message, signal: AbortSignal): Promise<unknown> {
  const headers = { "content-type": "application/json" };
  const reply = await fetch(url, {
    method: "POST",
    headers,
    body: JSON.stringify(message),
    signal,
  });
  if (reply.ok) return reply.json();
  await reply.body?.cancel();
  const { status } = reply;
  throw new CollabError(REFUSALS[status] ?? "unavailable", `${url} answered with ${status}`);
}

/** Rejects only with a `CollabError`. */
export async function ask<T>(endpoint: Endpoint, message: Message, stop?: AbortSignal): Promise<T> {
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(new Error("it timed out")), TIMEOUT_MS);
  const forget = onAbort(stop, (reason) => ending.abort(reason));
  try {
    const { signal } = ending;
    const sent =
      typeof endpoint === "function" ? endpoint(message, signal) : post(endpoint, message, signal);
    // A transport of the application's own need not heed the signal.
    const reply = Object(await abortable(Promise.resolve(sent), signal));
    if (reply.error?.code) throw new CollabError(reply.error.code, reply.error.message);
    if (!(EXPECTED[message.type] in reply)) throw new Error("the reply is not an authority's");
    return reply;
  } catch (cause) {
    if (cause instanceof CollabError) throw cause;
    throw new CollabError("unavailable", `the ${message.type} failed: ${cause}`, { cause });
  } finally {
    clearTimeout(timer);
    forget();
  }
}
