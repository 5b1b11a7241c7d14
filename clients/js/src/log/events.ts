// Follows a document's server-sent events, across lost connections.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Entry, Thread } from "../api/schemas.generated.ts";
import { DocNotFoundError } from "../errors.ts";
import { pause } from "../http/abort.ts";
import { parse } from "../http/reply.ts";
import { backoffMs, mayRetry } from "../http/retry.ts";
import type { Options, Transport } from "../http/transport.ts";

export type DocEvent =
  /** A connection has opened, the first or a later one. Threads may have changed before it. */
  | { type: "open" }
  | { type: "entry"; entry: Entry }
  /** `thread` is null for a deletion. */
  | { type: "comment"; id: string; thread: Thread | null }
  /** The last event. */
  | { type: "erased" };

export type EventOptions = Options<"followDoc"> & {
  /** How long to try for a connection, in place of the client's `retryForMs`. */
  retryForMs?: number;
};

/** Three of the server's signs of life. */
const SILENCE_MS = 45_000;

function toEvent({ event, data }: EventSourceMessage): DocEvent | undefined {
  const json = <T>() =>
    parse<T>({ status: 200, headers: { "content-type": "application/json" }, text: data });
  if (event === "entry") return { type: "entry", entry: json() };
  if (event === "comment")
    return { type: "comment", ...json<{ id: string; thread: Thread | null }>() };
  if (event === "erased") return { type: "erased" };
}

async function* connection(
  transport: Transport,
  id: string,
  { after, uid, signal, retryForMs }: EventOptions,
): AsyncGenerator<DocEvent, void> {
  const request = transport.request("followDoc", { ids: [id], query: { after, uid }, signal });
  // A compressor on the way would hold events back.
  request.headers = { "accept-encoding": "identity" };
  request.timeoutMs = SILENCE_MS;
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();
  for await (const chunk of transport.stream(request, "text/event-stream", retryForMs)) {
    if (chunk.length === 0) yield { type: "open" };
    parser.feed(decoder.decode(chunk, { stream: true }));
    for (const message of messages.splice(0)) {
      signal?.throwIfAborted();
      const event = toEvent(message);
      if (event) yield event;
    }
  }
}

export async function* follow(
  transport: Transport,
  id: string,
  options: EventOptions,
): AsyncGenerator<DocEvent, void> {
  transport.closing.throwIfAborted();
  const { signal } = options;
  let { after } = options;
  // Without it, a later connection could go on in another document that has taken the id.
  const query = { after: Number.MAX_SAFE_INTEGER };
  const uid =
    options.uid ?? (await transport.call("listEntries", { ids: [id], query, signal })).uid;
  for (let idle = 0; ; idle++) {
    let opened = false;
    try {
      if (idle > 0) await pause(backoffMs(idle - 1), signal, transport.closing);
      for await (const event of connection(transport, id, { ...options, after, uid })) {
        if (event.type === "open") opened = true;
        else idle = 0;
        if (event.type === "entry") after = event.entry.seq;
        yield event;
        if (event.type === "erased") return;
      }
    } catch (error) {
      if (transport.closing.aborted) return;
      signal?.throwIfAborted();
      if (error instanceof DocNotFoundError && error.erased) return yield { type: "erased" };
      // Opening has had its retries already.
      if (!opened || !mayRetry(error, true)) throw error;
    }
  }
}
