// Moves the streams of all clients of one server onto a few connections.
//
// A stream always opens alone, so its refusals and retries are its own. Once there are many, they
// move. Whatever goes wrong on a shared connection, its streams open alone again.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { routes } from "../api/operations.generated.ts";
import { Wire } from "../http/wire.ts";

const [method, path] = routes.followDocs;

/** Three of the server's signs of life. */
export const SILENCE_MS = 45_000;
/** Up to this many streams keep a connection each. */
const ALONE = 8;
const MOVE_AFTER_MS = 1000;
/** For a stream that was refused on a shared connection, or fell behind there. */
const REST_MS = 60_000;
const MAX_STREAMS = 1000;
/** In UTF-16 units. A reader that is further behind needs a connection that waits for it. */
const MAX_UNREAD = 2 ** 20;

/** Where the next connection starts. */
export interface Place {
  uid: string;
  after?: number;
  link?: string;
}

/** One stream, from when it has opened alone until it has to open alone again. */
export class Follower {
  readonly #moving = new AbortController();
  #connection?: Connection;
  #unread: EventSourceMessage[] = [];
  #length = 0;
  #wake = () => {};
  #isOpen = false;
  /** For how long it is to stay alone next. */
  restMs = 0;

  /** The reader moves `place` past each entry that it takes. */
  constructor(
    readonly key: string,
    readonly docId: string,
    readonly place: Place,
  ) {}

  /** Ends its own connection. */
  get moved(): AbortSignal {
    return this.#moving.signal;
  }

  /** What it has not taken yet comes again, since the connection starts at `place`. */
  moveTo(connection: Connection): void {
    this.leave();
    [this.#connection, this.#unread, this.#length, this.#isOpen] = [connection, [], 0, false];
    this.#moving.abort();
  }

  receive(message: EventSourceMessage): void {
    this.#isOpen ||= message.event === "open";
    const isBehind = this.#length > MAX_UNREAD;
    if (message.event === "end" || isBehind) {
      this.restMs = isBehind || !this.#isOpen ? REST_MS : 0;
      this.leave();
    } else {
      this.#unread.push(message);
      this.#length += message.data.length;
    }
    this.#wake();
  }

  leave(): void {
    this.#connection?.remove(this);
    this.#connection = undefined;
  }

  /** Ends with its last shared connection, or at `interrupt`. */
  async *messages(): AsyncGenerator<EventSourceMessage, void> {
    while (this.#connection || this.#unread.length > 0) {
      const message = this.#unread.shift();
      this.#length -= message?.data.length ?? 0;
      if (message) yield message;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
  }

  interrupt(): void {
    this.leave();
    this.#unread = [];
    this.#wake();
  }
}

class Connection {
  /** Each with its place in the request. */
  readonly followers: Map<Follower, number>;
  readonly #asked: (Follower | undefined)[];
  readonly #wire: Wire;
  readonly #onChange: () => void;

  constructor(url: string, followers: Follower[], onChange: () => void) {
    this.followers = new Map(followers.map((follower, at) => [follower, at]));
    this.#asked = followers;
    // A compressor on the way would hold events back.
    this.#wire = new Wire(url, followers[0].key, SILENCE_MS, false);
    this.#onChange = onChange;
    for (const follower of followers) follower.moveTo(this);
    const streams = followers.map(({ key, docId, place }) => ({ key, docId, ...place }));
    const end = () => {
      for (const follower of this.followers.keys()) follower.receive({ event: "end", data: "" });
    };
    this.#read(JSON.stringify({ streams })).then(end, end);
  }

  /** The server goes on sending the streams that have left. */
  get isWasteful(): boolean {
    return 2 * this.followers.size < this.#asked.length;
  }

  remove(follower: Follower): void {
    this.#asked[this.followers.get(follower) ?? -1] = undefined;
    this.followers.delete(follower);
    if (this.followers.size === 0) this.#wire.destroy();
    this.#onChange();
  }

  async #read(body: string): Promise<void> {
    const onEvent = (message: EventSourceMessage) =>
      this.#asked[Number(message.id)]?.receive(message);
    const [parser, decoder] = [createParser({ onEvent }), new TextDecoder()];
    const reply = await this.#wire.open({ method, path, body }, "text/event-stream");
    for await (const chunk of reply.body) parser.feed(decoder.decode(chunk, { stream: true }));
  }
}

const all = new Map<string, SharedEvents>();

export class SharedEvents {
  readonly #alone = new Set<Follower>();
  #connections: Connection[] = [];
  #timer?: NodeJS.Timeout;

  private constructor(readonly url: string) {}

  /** Has it moved no sooner than in `afterMs`. Gives what takes it out again. */
  static add(url: string, follower: Follower, afterMs: number): () => void {
    let shared: SharedEvents | undefined;
    const timer = setTimeout(() => {
      shared = all.get(url) ?? new SharedEvents(url);
      all.set(url, shared);
      shared.#alone.add(follower);
      shared.#plan();
    }, afterMs).unref();
    return () => {
      clearTimeout(timer);
      follower.interrupt();
      if (!shared) return;
      shared.#alone.delete(follower);
      shared.#plan();
    };
  }

  readonly #plan = (): void => {
    this.#timer ??= setTimeout(() => this.#regroup(), MOVE_AFTER_MS).unref();
  };

  /** A connection is merged only into one of twice its size, so no stream moves often. */
  #regroup(): void {
    const open = this.#connections.filter(({ followers }) => followers.size > 0);
    const moving = this.#alone.size > ALONE || open.length > 0 ? [...this.#alone] : [];
    if (moving.length > 0) this.#alone.clear();
    this.#connections = [];
    for (const connection of open.sort((a, b) => a.followers.size - b.followers.size)) {
      const { size } = connection.followers;
      const fits = size <= moving.length && size + moving.length <= MAX_STREAMS;
      if (fits || connection.isWasteful) moving.push(...connection.followers.keys());
      else this.#connections.push(connection);
    }
    while (moving.length > 0)
      this.#connections.push(new Connection(this.url, moving.splice(0, MAX_STREAMS), this.#plan));
    this.#timer = undefined;
    if (this.#alone.size + this.#connections.length === 0 && all.get(this.url) === this)
      all.delete(this.url);
  }
}
