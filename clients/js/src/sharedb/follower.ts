// Follows one document's log for the operations that did not pass through this server.

import type { AnnalsClient } from "../api/client.ts";
import type { Entries } from "../api/schemas.generated.ts";
import { callsForReload, hasCode } from "../authority/failures.ts";
import { pause } from "../http/abort.ts";
import { backoffMs } from "../http/retry.ts";
import { PAST_THE_END } from "../log/reading.ts";
import { Reader } from "./reader.ts";
import type { Store } from "./store.ts";
import type { Operation } from "./types.ts";

/** A document that does not exist has no events, so it is looked for, less and less often. */
const LOOK_MS = { first: 100, longest: 10_000 };

type Place = Pick<Entries, "uid" | "format" | "link"> & { after: number };

export class Follower {
  /** Resolves once every later entry will be emitted. */
  readonly started: Promise<void>;
  readonly #store: Store;
  readonly #id: string;
  readonly #emit: (op: Operation) => void;
  readonly #stopping = new AbortController();
  /** Nothing while the document is absent, or after its history has changed. */
  #place: Place | undefined;
  /** Where it was when the history changed. */
  #lostAt: number | undefined;

  constructor(store: Store, id: string, emit: (op: Operation) => void) {
    this.#store = store;
    this.#id = id;
    this.#emit = emit;
    // The read that waits for this fails too, and says why.
    this.started = store.persist(id, (annals) => this.#locate(annals, 0)).catch(() => {});
    this.started.then(() => this.#run());
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    let lastFailure: string | undefined;
    for (let rounds = 0; !signal.aborted; rounds++) {
      const from = this.#place;
      let wait = Math.min(LOOK_MS.first * 2 ** rounds, LOOK_MS.longest);
      try {
        const annals = await this.#store.clientFor(this.#id);
        // The last entry makes a subscriber that lacks earlier ones fetch them.
        if (!this.#place) await this.#locate(annals, 1);
        if (this.#place) await this.#follow(annals, this.#place);
      } catch (error) {
        if (signal.aborted) return;
        if (callsForReload(error)) [this.#lostAt, this.#place] = [this.#place?.after, undefined];
        if (String(error) !== lastFailure) this.#store.report(error, this.#id);
        lastFailure = String(error);
        wait = backoffMs(rounds);
      }
      if (this.#place !== from) [rounds, lastFailure] = [0, undefined];
      await pause(wait, signal).catch(() => {});
    }
  }

  /** Starts that many entries before the head. */
  async #locate(annals: AnnalsClient, back: number): Promise<void> {
    const { signal } = this.#stopping;
    try {
      const head = await annals.listEntries(this.#id, { after: PAST_THE_END, signal }).firstPage();
      const { uid, format, headSeq, earliestSeq } = head;
      const after = Math.max(headSeq - back, earliestSeq);
      this.#place = { uid, format, after, link: after === headSeq ? head.link : undefined };
      // What subscribers lack is pruned. A version that is far ahead makes them fetch, and so find out.
      if (earliestSeq > (this.#lostAt ?? earliestSeq)) this.#emit({ v: Number.MAX_SAFE_INTEGER });
      this.#lostAt = undefined;
    } catch (error) {
      if (!hasCode(error, "doc_not_found")) throw error;
    }
  }

  async #follow(annals: AnnalsClient, start: Place): Promise<void> {
    const { uid, link } = start;
    let { after } = start;
    const { signal } = this.#stopping;
    for await (const event of annals.events(this.#id, { uid, after, link, signal })) {
      if (event.type === "erased") {
        this.#place = undefined;
        return this.#emit({ v: after, del: true });
      }
      if (event.type !== "entry") continue;
      if (!this.#store.hasWritten(event.entry)) {
        const [op] = await new Reader(annals, this.#id, start).operations([event.entry], false);
        this.#emit(op);
      }
      after = event.entry.seq;
      this.#place = { ...start, after, link: event.link };
    }
  }
}
