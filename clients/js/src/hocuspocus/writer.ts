// Stores one document's updates, in the order that they came.

import type { Author } from "./authors.ts";
import { type Backlog, cost } from "./backlog.ts";
import { Known } from "./known.ts";
import { areRedundant, markersDeletedBy } from "./markers.ts";
import type { Mirror } from "./mirror.ts";
import type { Patience } from "./patience.ts";
import { asRefusal, type Refusal, reading } from "./refusal.ts";

export interface Edit {
  update: Uint8Array;
  author: Author;
  /** Whose edits build on each other. Once one is refused, so are the rest. */
  sender: object;
  /** The Yjs origin with which the update is applied. */
  origin: unknown;
}

interface Waiting extends Edit {
  resolve(): void;
  reject(error: unknown): void;
}

const BATCH_EDITS = 500;
const BATCH_BYTES = 4 << 20;
/** After losing this many races in a row to other nodes, let Annals number the entries. */
const MAX_CONFLICTS = 3;

export class Writer {
  readonly #mirror: Mirror;
  readonly #patience: Patience;
  readonly #backlog: Backlog;
  readonly #refused = new WeakMap<object, Refusal>();
  #queue: Waiting[] = [];
  /** How many races in a row other nodes have won. */
  #conflicts = 0;
  /** How many edits go one by one, to find the one for which a batch was refused. */
  #suspects = 0;
  #running: Promise<void> | undefined;

  constructor(mirror: Mirror, patience: Patience, backlog: Backlog) {
    this.#mirror = mirror;
    this.#patience = patience;
    this.#backlog = backlog;
  }

  /** Resolves once the edit is durable and applied. It waits through any outage. */
  store(edit: Edit): Promise<void> {
    const refusal = this.#refused.get(edit.sender);
    if (refusal) return Promise.reject(refusal);
    return new Promise((resolve, reject) => {
      this.#queue.push({ ...edit, resolve, reject });
      this.#backlog.bytes += cost(edit.update);
      this.#running ??= this.#run();
    });
  }

  /** Resolves when no edit waits. */
  async drained(): Promise<void> {
    while (this.#running) await this.#running;
  }

  /** Rejects what `sender` has waiting, and all that it sends later. */
  refuse(sender: object, refusal: Refusal): void {
    this.#refused.set(sender, refusal);
    for (const edit of this.#remove((edit) => edit.sender === sender)) edit.reject(refusal);
  }

  refusalOf(sender: object): Refusal | undefined {
    return this.#refused.get(sender);
  }

  async #run(): Promise<void> {
    try {
      do {
        await this.#patience.persist(() => this.#mirror.exclusive(() => this.#storeBatch()));
      } while (this.#queue.length > 0);
    } catch (error) {
      for (const edit of this.#remove(() => true)) edit.reject(error);
    }
    this.#running = undefined;
  }

  // Entries carry their seq, so sending them again after a lost reply stores nothing twice, and
  // what is new is judged against the very log that they extend.
  async #storeBatch(): Promise<void> {
    const batch = this.#nextBatch();
    try {
      const { news, covered } = reading(() => this.#newIn(batch));
      const numbered = this.#conflicts < MAX_CONFLICTS;
      // Should this attempt's reply be lost, the next has seqs again, and so finds its entries.
      if (!numbered) this.#conflicts = 0;
      if (news.length > 0 && !(await this.#mirror.append(news, numbered))) {
        this.#conflicts++;
        return;
      }
      this.#conflicts = 0;
      this.#suspects = Math.max(this.#suspects - 1, 0);
      for (const edit of this.#remove((edit) => covered.has(edit))) edit.resolve();
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal?.blamesTheEdit) throw error;
      const [only, second] = batch;
      if (only && !second) this.refuse(only.sender, refusal);
      this.#suspects = second ? batch.length : 0;
    }
  }

  /** What the log lacks of the batch's first edits, and which edits those are. */
  #newIn(batch: Edit[]): { news: Edit[]; covered: Set<Edit> } {
    const known = new Known(this.#mirror.known);
    const news: Edit[] = [];
    const covered = new Set<Edit>();
    for (const edit of batch) {
      const update = known.newIn(edit.update);
      if (update) {
        const markers = markersDeletedBy(update, this.#mirror.document);
        // What they do shows only once the edits before are in the document.
        if (markers?.size && news.length > 0) break;
        const isTidying = markers?.size && areRedundant(markers);
        const author = isTidying ? { clientId: edit.author.clientId } : edit.author;
        known.add(update);
        news.push({ ...edit, update, author });
      }
      covered.add(edit);
    }
    return { news, covered };
  }

  #nextBatch(): Waiting[] {
    const batch: Waiting[] = [];
    const most = this.#suspects > 0 ? 1 : BATCH_EDITS;
    let bytes = 0;
    for (const edit of this.#queue) {
      bytes += edit.update.length;
      if (batch.length === most || (batch.length > 0 && bytes > BATCH_BYTES)) break;
      batch.push(edit);
    }
    return batch;
  }

  #remove(goes: (edit: Waiting) => boolean): Waiting[] {
    const gone = this.#queue.filter(goes);
    this.#queue = this.#queue.filter((edit) => !goes(edit));
    for (const edit of gone) this.#backlog.bytes -= cost(edit.update);
    return gone;
  }
}
