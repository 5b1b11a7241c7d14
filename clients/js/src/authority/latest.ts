// A document's latest updates, which spare editors that keep up a read of the log.

import type { Update } from "./protocol.ts";

const MAX_RUNS = 200;
/** Of their JSON, in UTF-16 units. */
const MAX_LENGTH = 2 ** 18;

interface Run<Change> {
  /** The revision before it. */
  from: string;
  updates: Update<Change>[];
  length: number;
}

export class LatestUpdates<Change> {
  readonly #runs: Run<Change>[] = [];
  #length = 0;

  /** The newest run stays, however long it is, since every open editor is about to ask for it. */
  add(from: string, updates: Update<Change>[]): void {
    const { length } = JSON.stringify(updates);
    this.#length += length;
    while (this.#runs.length >= MAX_RUNS || (this.#runs.length > 0 && this.#length > MAX_LENGTH)) {
      this.#length -= this.#runs.shift()?.length ?? 0;
    }
    this.#runs.push({ from, updates, length });
  }

  /** All from that revision to the head, if they are here. */
  after(revision: string): Update<Change>[] | undefined {
    const at = this.#runs.findLastIndex(({ from }) => from === revision);
    return at < 0 ? undefined : this.#runs.slice(at).flatMap(({ updates }) => updates);
  }
}
