// Keeps a document's sync steps from its editors until the server's own changes are durable.
//
// An editor's update is stored before it is applied. A change from the server is in the document
// already, and so in Hocuspocus's broadcast and in its answer to any sync.

import type { Connection, Document } from "@hocuspocus/server";

import { type Backlog, cost } from "./backlog.ts";
import { isBroadcast, type Sync, syncIn } from "./message.ts";

export class Outbox {
  readonly #backlog: Backlog;
  readonly #signal: AbortSignal;
  /** Changes and messages, in the order that they came. */
  #line = Promise.resolve();
  #unstored = 0;

  /** Once `signal` aborts, what waits is dropped. */
  constructor(document: Document, backlog: Backlog, signal: AbortSignal) {
    this.#backlog = backlog;
    this.#signal = signal;
    const add = document.addConnection.bind(document);
    document.addConnection = (connection) => {
      this.#intercept(connection);
      return add(connection);
    };
  }

  /** Holds back this tick's sync steps, and all later ones, until `stored` resolves. */
  holdUntil(stored: Promise<void>): void {
    this.#unstored++;
    this.#line = this.#line.then(async () => {
      await stored;
      this.#unstored--;
    });
  }

  #intercept(connection: Connection): void {
    const send = connection.send.bind(connection);
    connection.send = (message: Uint8Array) => {
      const sync = syncIn(message);
      if (!sync) return send(message);
      // Hocuspocus hears of a change, and broadcasts it, before the room does.
      queueMicrotask(() => this.#enqueue(connection, sync, () => send(message)));
    };
  }

  #enqueue(connection: Connection, sync: Sync, send: () => void): void {
    // An editor can ask for the whole document any number of times.
    const bytes = this.#unstored > 0 && !isBroadcast(sync) ? cost(sync.payload) : 0;
    if (bytes > 0 && this.#backlog.isFull) {
      this.#backlog.turnAway(connection);
      return;
    }
    this.#backlog.bytes += bytes;
    this.#line = this.#line.then(() => {
      this.#backlog.bytes -= bytes;
      if (!this.#signal.aborted && connection.document.hasConnection(connection)) send();
    });
  }
}
