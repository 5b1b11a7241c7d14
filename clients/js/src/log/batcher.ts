// Gathers concurrent appends into batches, and keeps each document's in call order.

import type { Appended } from "../api/schemas.generated.ts";
import { abortable } from "../http/abort.ts";
import type { Transport } from "../http/transport.ts";
import { type Append, MAX_ENTRIES } from "./append.ts";
import { Delivery } from "./delivery.ts";

/** Enough for the client, the server and the database each to work on one while another travels. */
const MAX_IN_FLIGHT = 4;
/** Fewer documents than this are not worth splitting over several requests, nor a third one. */
const MIN_SHARE = 32;
/** In UTF-16 units, so at most three times as many bytes. A larger append goes alone. */
const MAX_BATCH_LENGTH = 4 * 2 ** 20;

/** A document with unanswered appends. It is either ready or in one batch, never in two. */
interface Lane {
  waiting: Append[];
  /** Its part of a batch, and how many of those have no answer yet. */
  sent: Append[];
  inFlight: number;
}

const NONE: Append[] = [];

export class Batcher {
  readonly #delivery: Delivery;
  readonly #lanes = new Map<string, Lane>();
  /** The lanes with nothing in flight, in the order in which they get their turn. */
  #ready: Lane[] = [];
  #inFlight = 0;
  #scheduled = false;

  constructor(transport: Transport) {
    this.#delivery = new Delivery(transport, (append) => this.#settled(append));
  }

  add(append: Append): Promise<Appended> {
    const lane = this.#lanes.get(append.docId);
    if (lane) {
      lane.waiting.push(append);
    } else {
      const fresh = { waiting: [append], sent: NONE, inFlight: 0 };
      this.#lanes.set(append.docId, fresh);
      this.#ready.push(fresh);
      this.#schedule();
    }
    return abortable(append.answer, append.signal);
  }

  /** Resolves once the appends made so far, to one document or to all, have their answers. */
  async flush(docId?: string): Promise<void> {
    const lanes = docId === undefined ? [...this.#lanes.values()] : [this.#lanes.get(docId)];
    const appends = lanes.flatMap((lane) => (lane ? lane.sent.concat(lane.waiting) : []));
    await Promise.allSettled(appends.map(({ answer }) => answer));
  }

  #maySend(): boolean {
    const fewest = this.#inFlight < 2 ? 1 : MIN_SHARE;
    return this.#inFlight < MAX_IN_FLIGHT && this.#ready.length >= fewest;
  }

  /** A tick comes after the writers that the last reply woke, and before any timer or I/O. */
  #schedule(): void {
    if (this.#scheduled || !this.#maySend()) return;
    this.#scheduled = true;
    process.nextTick(this.#dispatch);
  }

  readonly #dispatch = (): void => {
    this.#scheduled = false;
    // Writers that each await their answer would otherwise all ride one batch, and overlap nothing.
    const share = Math.max(MIN_SHARE, Math.ceil(this.#lanes.size / MAX_IN_FLIGHT));
    while (this.#maySend()) {
      this.#inFlight++;
      this.#delivery.deliver(this.#take(share)).then(this.#landed);
    }
  };

  readonly #landed = (): void => {
    this.#inFlight--;
    this.#schedule();
  };

  /** The next batch, from at most `share` lanes. */
  #take(share: number): Append[] {
    const batch: Append[] = [];
    let entries = 0;
    let length = 0;
    let taken = 0;
    for (const lane of this.#ready) {
      for (const append of lane.waiting) {
        entries += append.entries;
        length += append.json.length;
        if (batch.length > 0 && (entries > MAX_ENTRIES || length > MAX_BATCH_LENGTH)) break;
        batch.push(append);
        lane.inFlight++;
      }
      if (lane.inFlight === 0) break;
      lane.sent = lane.waiting;
      lane.waiting = lane.sent.splice(lane.inFlight);
      if (++taken === share) break;
    }
    this.#ready = this.#ready.slice(taken);
    return batch;
  }

  #settled({ docId }: Append): void {
    const lane = this.#lanes.get(docId);
    if (!lane || --lane.inFlight > 0) return;
    if (lane.waiting.length === 0) {
      this.#lanes.delete(docId);
    } else {
      this.#ready.push(lane);
      this.#schedule();
    }
  }
}
