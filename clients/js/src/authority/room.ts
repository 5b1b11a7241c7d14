// One open document: its head, kept equal to the log's, and the editors that wait for it to move.

import { closed, HistoryDivergedError } from "../errors.ts";
import { onAbort } from "../http/abort.ts";
import { callsForReload, hasCode } from "./failures.ts";
import { LatestUpdates } from "./latest.ts";
import { type DocumentLog, type Edit, reloadRequired, type Version } from "./log.ts";
import { CollabError, type Loaded, type Pulled, type Update } from "./protocol.ts";
import { isSame, type Revision, revisionText } from "./revision.ts";

export interface Author {
  userId?: string;
  agent?: string;
}

const diverged = () =>
  new HistoryDivergedError("history_diverged", "Annals has lost entries that editors have");

const MOST_RELINKS = 5;

export class Room<Doc, Change> {
  readonly #log: DocumentLog<Doc, Change>;
  readonly #closing: AbortController;
  readonly #latest = new LatestUpdates<Change>();
  readonly #waiting = new Set<() => void>();
  #head: Version<Doc>;
  /** The last entry that the stream of events has delivered. */
  #streamed: number;
  #turn: Promise<unknown> = Promise.resolve();

  /** `closing` ends the room, and the room aborts it when its head can no longer be trusted. */
  static async open<Doc, Change>(log: DocumentLog<Doc, Change>, closing: AbortController) {
    const { revision, snapshot } = await log.headSnapshot();
    const doc = log.binding.fromSnapshot(snapshot);
    log.binding.checkHead?.(doc);
    return new Room(log, closing, { revision, doc });
  }

  private constructor(log: DocumentLog<Doc, Change>, closing: AbortController, head: Version<Doc>) {
    this.#log = log;
    this.#closing = closing;
    this.#head = head;
    this.#streamed = head.revision.seq;
    onAbort(closing.signal, () => this.#wake());
    this.#follow().catch((error) => closing.abort(error));
  }

  load(): Loaded {
    const { revision, doc } = this.#head;
    return { revision: revisionText(revision), doc: this.#log.binding.toJSON(doc) };
  }

  /** At the head, it waits for an update for up to `waitMs`. */
  async pull(from: Revision, waitMs: number, signal?: AbortSignal): Promise<Pulled<Change>> {
    if (isSame(from, this.#head.revision)) await this.#nextMove(waitMs, signal);
    const known = this.#fromMemory(from);
    if (known) return known;
    await this.#exclusive(() => this.#catchUp());
    const { uid, seq } = this.#head.revision;
    const found = this.#fromMemory(from);
    if (found) return found;
    if (from.uid !== uid || from.seq >= seq) throw reloadRequired();
    return this.#log.updatesAfter(from, seq);
  }

  /** Stores the updates, one entry for each, if `from` is the head. */
  push(from: Revision, updates: Update<object>[], author: Author, signal?: AbortSignal) {
    return this.#exclusive(async () => {
      signal?.throwIfAborted();
      // Another server may have given the editor entries that are still on their way here.
      if (from.seq > this.#head.revision.seq) await this.#catchUp();
      if (!isSame(from, this.#head.revision)) return false;
      const edits = this.#toEdits(updates);
      const { annals, id } = this.#log;
      const options = { uid: from.uid, link: from.link, signal: this.#closing.signal };
      try {
        const entries = edits.map((edit) => ({ ...edit, ...author }));
        await this.#take(edits, (await annals.appendLinked(id, entries, options)).link);
        return true;
      } catch (error) {
        if (!hasCode(error, "seq_conflict")) throw error;
        await this.#catchUp();
        return false;
      }
    });
  }

  #toEdits(updates: Update<object>[]): Edit[] {
    let { doc } = this.#head;
    return updates.map((update, at) => {
      try {
        const next = this.#log.binding.toPatches(doc, update);
        doc = next.doc;
        const seq = this.#head.revision.seq + 1 + at;
        return { seq, clientId: String(update.clientID), patches: next.patches };
      } catch (cause) {
        const message = `update ${at} does not fit the document: ${(cause as Error).message}`;
        throw new CollabError("invalid_patch", message, { cause });
      }
    });
  }

  #fromMemory(from: Revision): Pulled<Change> | undefined {
    const head = this.#head.revision;
    const updates = isSame(from, head) ? [] : this.#latest.after(revisionText(from));
    return updates && { revision: revisionText(head), updates };
  }

  async #nextMove(waitMs: number, signal?: AbortSignal): Promise<void> {
    const before = this.#head;
    const { signal: closing } = this.#closing;
    closing.throwIfAborted();
    let wake = () => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const [timer, forget] = [setTimeout(wake, waitMs), onAbort(signal, wake)];
    this.#waiting.add(wake);
    await woken;
    this.#waiting.delete(wake);
    clearTimeout(timer);
    forget();
    signal?.throwIfAborted();
    closing.throwIfAborted();
    // If a failover loses entries before the stream has delivered them, the stream does not end.
    const isUnconfirmed = this.#head === before && this.#streamed < before.revision.seq;
    if (isUnconfirmed) await this.#exclusive(() => this.#catchUp());
  }

  #wake(): void {
    for (const wake of this.#waiting) wake();
  }

  async #follow(): Promise<never> {
    for (;;) {
      await this.#takeEvents().catch((error) => {
        if (!hasCode(error, "history_diverged")) throw error;
        return this.#exclusive(() => this.#catchUp());
      });
    }
  }

  async #takeEvents(): Promise<never> {
    const { annals, id, signal } = this.#log;
    const { uid, seq: after, link } = this.#head.revision;
    for await (const event of annals.events(id, { uid, after, link, signal })) {
      if (event.type === "erased") throw new CollabError("erased", "the document was erased");
      if (event.type !== "entry") continue;
      await this.#exclusive(async () => {
        const { seq } = event.entry;
        const head = this.#head.revision;
        if (seq > head.seq) await this.#take([event.entry], event.link);
        if (seq === head.seq && event.link !== head.link) await this.#catchUp();
        this.#streamed = seq;
      });
    }
    throw closed();
  }

  async #catchUp(): Promise<void> {
    for await (const page of this.#log.entriesAfter(this.#head.revision).pages()) {
      if (page.headSeq < this.#head.revision.seq) throw diverged();
      if (page.entries.length > 0) await this.#take(page.entries, page.link);
    }
  }

  /** `edits` come next in the log, and `link` is at the last. */
  async #take(edits: readonly Edit[], link: Revision["link"]): Promise<void> {
    const { revision } = this.#head;
    const { doc, updates } = await this.#log.replay(this.#head.doc, edits);
    this.#log.binding.checkHead?.(doc);
    this.#latest.add(revisionText(revision), updates);
    this.#head = { revision: { ...revision, seq: revision.seq + edits.length, link }, doc };
    this.#wake();
  }

  /** A redaction gives the log other links. Editors go on if it has only masked what they have. */
  async #relink(error: unknown): Promise<void> {
    const masked = hasCode(error, "history_diverged") && (await this.#log.masked(this.#head));
    if (!masked) throw error;
    this.#latest.add(revisionText(this.#head.revision), []);
    this.#head = masked;
    await this.#catchUp();
    this.#wake();
  }

  /** Another redaction may come at any step. */
  async #acrossRedactions<T>(work: () => Promise<T>): Promise<T> {
    let attempt = work();
    for (let count = 0; count < MOST_RELINKS; count++)
      attempt = attempt.catch((error) => this.#relink(error).then(work));
    return attempt;
  }

  /** Runs `work` while nothing else moves the head. */
  #exclusive<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(() => {
      this.#closing.signal.throwIfAborted();
      return this.#acrossRedactions(work);
    });
    this.#turn = result.catch((error) => callsForReload(error) && this.#closing.abort(error));
    return result;
  }
}
