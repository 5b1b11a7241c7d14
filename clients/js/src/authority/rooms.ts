// The open documents. Each is opened by its first request, and closed when it has been idle.

import { closed } from "../errors.ts";
import { onAbort } from "../http/abort.ts";
import { callsForReload } from "./failures.ts";
import type { DocumentLog } from "./log.ts";
import { Room } from "./room.ts";

type LogFor<Doc, Change> = (id: string, signal: AbortSignal) => Promise<DocumentLog<Doc, Change>>;

interface Slot<Doc, Change> {
  readonly room: Promise<Room<Doc, Change>>;
  readonly closing: AbortController;
  requests: number;
  idle?: NodeJS.Timeout;
}

export class Rooms<Doc, Change> {
  readonly #logFor: LogFor<Doc, Change>;
  readonly #idleMs: number;
  readonly #slots = new Map<string, Slot<Doc, Change>>();
  #isClosed = false;

  constructor(logFor: LogFor<Doc, Change>, idleMs: number) {
    this.#logFor = logFor;
    this.#idleMs = idleMs;
  }

  get size(): number {
    return this.#slots.size;
  }

  /** If the room turns out to have another history than the log, `work` gets a new one. */
  async use<T>(id: string, work: (room: Room<Doc, Change>) => T | Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      if (this.#isClosed) throw closed();
      const found = this.#slots.get(id);
      const slot = found ?? this.#open(id);
      clearTimeout(slot.idle);
      slot.requests++;
      let room: Room<Doc, Change> | undefined;
      try {
        room = await slot.room;
        return await work(room);
      } catch (error) {
        // An opening that began before this call may have missed the document's creation.
        if (!(room || found) || !callsForReload(error) || attempt === 2) throw error;
        slot.closing.abort(error);
      } finally {
        if (--slot.requests === 0 && !slot.closing.signal.aborted)
          slot.idle = setTimeout(() => slot.closing.abort(closed()), this.#idleMs);
      }
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const { closing } of this.#slots.values()) closing.abort(closed());
  }

  #open(id: string): Slot<Doc, Change> {
    const closing = new AbortController();
    const room = this.#logFor(id, closing.signal).then((log) => Room.open(log, closing));
    room.catch((error) => closing.abort(error));
    const slot: Slot<Doc, Change> = { room, closing, requests: 0 };
    this.#slots.set(id, slot);
    onAbort(closing.signal, () => {
      clearTimeout(slot.idle);
      this.#slots.delete(id);
    });
    return slot;
  }
}
