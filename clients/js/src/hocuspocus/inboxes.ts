// Version 4 queues each connection's messages until the one before is handled. It sets no limit to
// that, and would unload a document that some are still for.

import { setImmediate } from "node:timers/promises";
import type { Connection } from "@hocuspocus/server";

import { type Backlog, cost } from "./backlog.ts";
import { isUpdate, syncIn } from "./message.ts";

type Queueing = Connection & { waitForPendingMessages?(): Promise<void> };

/** With a full backlog, a connection may still have this many waiting that are no edits. */
const SPARE_MESSAGES = 16;

/** The connections of one document that may have messages left, also after they have closed. */
export class Inboxes {
  readonly #backlog: Backlog;
  /** With the messages that wait for each. */
  readonly #connections = new Map<Queueing, Set<Uint8Array>>();

  constructor(backlog: Backlog) {
    this.#backlog = backlog;
  }

  add(connection: Queueing): void {
    if (!connection.waitForPendingMessages || this.#connections.has(connection)) return;
    const waiting = new Set<Uint8Array>();
    this.#connections.set(connection, waiting);
    const enqueue = connection.handleMessage.bind(connection);
    let overflowed = false;
    connection.handleMessage = (message) => {
      // Later edits build on the one that was dropped.
      if (overflowed) return;
      overflowed =
        this.#backlog.isFull && (waiting.size >= SPARE_MESSAGES || isEdit(connection, message));
      if (overflowed) return this.#backlog.turnAway(connection);
      waiting.add(message);
      this.#backlog.bytes += cost(message);
      enqueue(message);
    };
    const forget = async () => {
      await connection.waitForPendingMessages?.();
      for (const message of waiting) this.take(connection, message);
      this.#connections.delete(connection);
    };
    if (connection.document.hasConnection(connection)) connection.onClose(forget);
    else void forget();
  }

  /** Whether the connection's messages are counted, and turned away, as they arrive. */
  has(connection: Connection): boolean {
    return this.#connections.has(connection);
  }

  /** Notes that it is the turn of `message`. */
  take(connection: Connection, message: Uint8Array): void {
    if (this.#connections.get(connection)?.delete(message)) this.#backlog.bytes -= cost(message);
  }

  /** Resolves in a later tick than the last message's. */
  async emptied(): Promise<void> {
    await this.#handled();
    await setImmediate();
  }

  areEmpty(): Promise<boolean> {
    return Promise.race([this.#handled().then(() => true), setImmediate(false)]);
  }

  #handled(): Promise<unknown> {
    return Promise.all(
      [...this.#connections.keys()].map((each) => each.waitForPendingMessages?.()),
    );
  }
}

function isEdit(connection: Connection, message: Uint8Array): boolean {
  const sync = syncIn(message);
  return sync !== undefined && isUpdate(sync) && !connection.readOnly;
}
