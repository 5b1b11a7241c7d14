// Version 4 queues each connection's messages, and would unload a document that some are still for.

import { setImmediate } from "node:timers/promises";
import type { Connection } from "@hocuspocus/server";

type Queueing = Connection & { waitForPendingMessages?(): Promise<void> };

/** The connections of one document that may have messages left, also after they have closed. */
export class Inboxes {
  readonly #connections = new Set<Queueing>();

  add(connection: Queueing): void {
    if (this.#connections.has(connection)) return;
    this.#connections.add(connection);
    connection.onClose(async () => {
      await connection.waitForPendingMessages?.();
      this.#connections.delete(connection);
    });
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
    return Promise.all([...this.#connections].map((each) => each.waitForPendingMessages?.()));
  }
}
