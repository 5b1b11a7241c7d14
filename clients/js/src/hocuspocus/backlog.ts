// How much of one document's traffic waits in memory, and the limit to that.

import type { Connection } from "@hocuspocus/server";

const MAX_BYTES = 64 << 20;
/** About what a waiting message costs in memory, beside its own bytes. */
const OVERHEAD_BYTES = 2 << 10;
/** WebSocket's "try again later". */
const CLOSE_AND_RETRY = 1013;

export class Backlog {
  /** The `cost` of all that waits. */
  bytes = 0;

  get isFull(): boolean {
    return this.bytes > MAX_BYTES;
  }

  /** Closes the whole socket, because a provider sends what it has again only when that reopens. */
  turnAway(connection: Connection): void {
    connection.webSocket.close(CLOSE_AND_RETRY, "backlog_full");
  }
}

export function cost(message: Uint8Array): number {
  return message.length + OVERHEAD_BYTES;
}
