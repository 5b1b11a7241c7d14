// Follows a document's server-sent events, across lost connections.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Entry, Thread } from "../api/schemas.generated.ts";
import { DocNotFoundError } from "../errors.ts";
import { onAbort, pause } from "../http/abort.ts";
import { parse } from "../http/reply.ts";
import { backoffMs, mayRetry } from "../http/retry.ts";
import type { Options, Transport } from "../http/transport.ts";
import { entryPage, PAST_THE_END } from "./reading.ts";
import { Follower, type Place, SharedEvents, SILENCE_MS } from "./shared-events.ts";

export type DocEvent =
  /** A connection has opened, the first or a later one. Threads may have changed before it. */
  | { type: "open" }
  /** With the entry's seq, `link` is where a later stream can go on. Only PostgreSQL gives it. */
  | { type: "entry"; entry: Entry; link?: string }
  /** `thread` is null for a deletion. */
  | { type: "comment"; id: string; thread: Thread | null }
  /** The last event. */
  | { type: "erased" };

export type EventOptions = Omit<Options<"followDoc">, "link"> & {
  /** Follow only the history that has this link at `after`, such as a load's `headLink`. */
  link?: string | null;
  /** How long to try for a connection, in place of the client's `retryForMs`. */
  retryForMs?: number;
};

function toEvent({ event, data }: EventSourceMessage): DocEvent | undefined {
  const json = <T>() =>
    parse<T>({ status: 200, headers: { "content-type": "application/json" }, text: data });
  if (event === "entry") {
    const { link, ...entry } = json<Entry & { link?: string }>();
    return { type: "entry", entry, link };
  }
  if (event === "comment")
    return { type: "comment", ...json<{ id: string; thread: Thread | null }>() };
  if (event === "erased") return { type: "erased" };
}

/** The messages of a connection of its own. The first is `open`, as on a shared one. */
async function* alone(
  transport: Transport,
  { docId, place, moved }: Follower,
  { signal, retryForMs }: EventOptions,
): AsyncGenerator<EventSourceMessage, void> {
  const ended = new AbortController();
  const undo = [signal, moved].map((each) => onAbort(each, (reason) => ended.abort(reason)));
  const request = transport.request("followDoc", {
    ids: [docId],
    query: place,
    signal: ended.signal,
  });
  // A compressor on the way would hold events back.
  request.headers = { "accept-encoding": "identity" };
  request.timeoutMs = SILENCE_MS;
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();
  try {
    for await (const chunk of transport.stream(request, "text/event-stream", retryForMs)) {
      if (chunk instanceof Uint8Array) parser.feed(decoder.decode(chunk, { stream: true }));
      else messages.push({ event: "open", data: JSON.stringify({ link: chunk["annals-link"] }) });
      for (const message of messages.splice(0)) {
        if (moved.aborted) return;
        yield message;
      }
    }
  } catch (error) {
    if (!moved.aborted) throw error;
  } finally {
    for (const each of undo) each();
  }
}

/** Moves the follower's `place` past each entry that it gives. */
async function* connection(
  transport: Transport,
  follower: Follower,
  options: EventOptions,
  restMs: number,
): AsyncGenerator<DocEvent, void> {
  const [{ place }, { signal }, undo] = [follower, options, [] as (() => void)[]];
  let hasLinks = false;
  try {
    for (const messages of [alone(transport, follower, options), follower.messages()]) {
      for await (const message of messages) {
        signal?.throwIfAborted();
        if (message.event === "open") {
          const link: string | undefined = JSON.parse(message.data).link ?? undefined;
          hasLinks = link !== undefined;
          // Without `after`, the stream starts at a seq that the reader does not know.
          if (place.after !== undefined) place.link = link;
          if (transport.shares && undo.length === 0) {
            const leave = SharedEvents.add(transport.url, follower, restMs);
            undo.push(leave, onAbort(signal, leave), onAbort(transport.closing, leave));
          }
          yield { type: "open" };
        }
        const event = toEvent(message);
        // A document that a failover lost ends its stream so too. The next connection tells which.
        if (event?.type === "erased" && hasLinks) return;
        if (event?.type === "entry") [place.after, place.link] = [event.entry.seq, event.link];
        if (event) yield event;
      }
    }
    for (const each of [signal, transport.closing]) each?.throwIfAborted();
  } finally {
    for (const each of undo) each();
  }
}

export async function* follow(
  transport: Transport,
  id: string,
  options: EventOptions,
): AsyncGenerator<DocEvent, void> {
  transport.closing.throwIfAborted();
  const { signal } = options;
  // Without it, a later connection could go on in another document that has taken the id.
  const uid = options.uid ?? (await entryPage(transport, id, { after: PAST_THE_END, signal })).uid;
  const place: Place = { uid, after: options.after, link: options.link ?? undefined };
  for (let idle = 0, restMs = 0; ; idle++) {
    const follower = new Follower(transport.apiKey, id, place);
    let opened = false;
    try {
      if (idle > 0) await pause(backoffMs(idle - 1), signal, transport.closing);
      for await (const event of connection(transport, follower, options, restMs)) {
        if (event.type === "open") opened = true;
        else idle = 0;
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
    restMs = follower.restMs;
  }
}
