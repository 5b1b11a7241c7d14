// Keeps a Hocuspocus document equal to its log in Annals.

import type { Document } from "@hocuspocus/server";
import * as Y from "yjs";

import { onAbort } from "../http/abort.ts";
import {
  type AnnalsClient,
  type Api,
  DocNotFoundError,
  HistoryDivergedError,
  HistoryPrunedError,
  SeqConflictError,
  type Slice,
} from "../index.ts";
import { birthmark, birthmarksOf } from "./birthmark.ts";
import type { Lease } from "./clients.ts";
import { Known } from "./known.ts";
import { Position } from "./position.ts";
import { Refusal } from "./refusal.ts";
import { reopenDocument } from "./reopen.ts";
import type { Edit } from "./writer.ts";

export interface MirrorListener {
  /** The document has changed in a way that the log may lack. */
  onUnstored(update: Uint8Array, origin: unknown): void;
  onErased(): void;
  onError(error: unknown): void;
}

/** The Yjs origin of what comes from the log. */
const FROM_ANNALS = "annals";
const CALL_FOR_A_RELOAD = [
  DocNotFoundError,
  HistoryDivergedError,
  HistoryPrunedError,
  SeqConflictError,
];

export class Mirror {
  /** What the log holds up to `#head`, with the deletions that Yjs derives from it. */
  known = new Known();
  readonly #lease: Lease;
  readonly document: Document;
  readonly #signal: AbortSignal;
  readonly #listener: MirrorListener;
  #uid = "";
  readonly #head = new Position();
  /** The client that last found the document in its tenant. */
  #foundBy: AnnalsClient | undefined;
  /** A birthmark that the log lacks. It goes with the next entry, since opening stores none. */
  #unstoredMark: Uint8Array[] = [];
  /** The transactions that applied what the log holds. */
  readonly #fromLog = new WeakSet<Y.Transaction>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(lease: Lease, document: Document, signal: AbortSignal, listener: MirrorListener) {
    this.#lease = lease;
    this.document = document;
    this.#signal = signal;
    this.#listener = listener;
  }

  start(loaded: Slice): void {
    const document = this.document;
    const loadedByOthers =
      document.store.clients.size > 0 ? Y.encodeStateAsUpdate(document) : undefined;
    document.on("update", (update, origin, _document, transaction) => {
      // Yjs puts what observers insert into this update too, before it gives them their own.
      if (this.#fromLog.has(transaction)) this.known.addDeletions(Y.decodeUpdate(update));
      else this.#listener.onUnstored(update, origin);
    });
    document.on("afterTransaction", (transaction) => {
      if (!transaction.local && !this.#fromLog.has(transaction)) this.#notePending(transaction);
    });
    this.#adopt(loaded);
    if (birthmarksOf(document.name, document).length === 0) {
      this.#unstoredMark = [birthmark(document.name, loaded.uid)];
      this.#apply(this.#unstoredMark);
    }
    if (loadedByOthers) this.#listener.onUnstored(loadedByOthers, null);
  }

  /** Runs `work` while nothing else moves the head. */
  exclusive<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  /**
   * Stores the edits, then applies them. If the log is not as the document knows it, it catches up
   * instead, and gives false. Others' entries may come before edits that are not `numbered`. Call
   * it in `exclusive`.
   */
  async append(edits: Edit[], numbered: boolean): Promise<boolean> {
    const { after, link, ...options } = this.#fromHead();
    const entries = edits.map(({ author, update }, index) => ({
      ...author,
      ...(numbered && { seq: after + 1 + index }),
      patches: encode(index === 0 ? [update, ...this.#unstoredMark] : [update]),
    }));
    try {
      const stored = await this.#lease.client.appendLinked(this.document.name, entries, {
        ...options,
        link: numbered ? link : undefined,
      });
      // Entries without seqs can name no link. Reading up to them shows which history took them.
      const pages = numbered ? [] : await this.#read(stored.headSeq);
      if (!numbered && pages.at(-1)?.link !== stored.link) {
        await this.#reconcile();
        return false;
      }
      this.#unstoredMark = [];
      for (const { update, origin } of edits) this.#apply([update], origin);
      if (numbered) this.#head.moveTo(after + edits.length, stored.link);
      for (const { entries, link } of pages) this.#take(entries, link);
      return true;
    } catch (error) {
      await this.#recover(error);
      return false;
    }
  }

  /** Applies what others append, until the stream ends. */
  async follow(): Promise<void> {
    const { client } = this.#lease;
    const signal = this.#head.startStream();
    const start = { ...this.#fromHead(), signal };
    const forget = onAbort(this.#signal, () => this.#head.endStream());
    // The writer may have found another history while this waited for its turn.
    const inTurn = (work: () => unknown) => this.exclusive(() => signal.aborted || work());
    try {
      for await (const event of client.events(this.document.name, start)) {
        if (event.type === "open") this.#foundBy = client;
        if (event.type === "erased") return this.#listener.onErased();
        if (event.type !== "entry") continue;
        const { entry, link } = event;
        await inTurn(() =>
          this.#head.agreesWith(entry.seq, link) ? this.#take([entry], link) : this.#reconcile(),
        );
      }
    } catch (error) {
      await inTurn(() => this.#recover(error));
    } finally {
      forget();
    }
  }

  /** What waits for a missing update fires no `update`, yet Yjs gives it to whoever syncs. */
  #notePending({ origin }: Y.Transaction): void {
    const { pendingStructs, pendingDs } = this.document.store;
    for (const pending of [pendingStructs?.update, pendingDs]) {
      const update = pending && this.known.newIn(Y.convertUpdateFormatV2ToV1(pending));
      if (update) this.#listener.onUnstored(update, origin);
    }
  }

  /** Catches up if that is the answer to `error`, and otherwise throws it. */
  async #recover(error: unknown): Promise<void> {
    if (error instanceof DocNotFoundError && error.erased) this.#endAsErased();
    if (error instanceof SeqConflictError && error.headSeq >= this.#head.seq) {
      const pages = await this.#read().catch((next) => this.#recover(next));
      for (const { entries, link } of pages ?? []) this.#take(entries, link);
      return;
    }
    if (!CALL_FOR_A_RELOAD.some((kind) => error instanceof kind)) throw error;
    // A document that fell behind a prune has lost nothing, as far as anyone can tell.
    await this.#reconcile(!(error instanceof HistoryPrunedError));
  }

  // Takes in the log as it is now. Whatever the document has beyond that was lost by the database.
  // It is stored again at once, before an editor brings it and is taken for its author.
  async #reconcile(isReported = true): Promise<void> {
    const { client } = this.#lease;
    // Without links there are no receipts either. And another key may be another tenant's.
    const mayCreate = this.#head.link !== undefined && client === this.#foundBy;
    const options = { uid: this.#uid, mayCreate, signal: this.#signal };
    const loaded = await reopenDocument(client, this.document, options).catch((error) => {
      if (error instanceof Refusal) this.#endAsErased();
      throw error;
    });
    const message = `Annals has lost entries up to seq ${this.#head.seq}; storing their edits again`;
    const wasGone = loaded.uid !== this.#uid;
    this.#head.endStream();
    this.known = new Known();
    this.#adopt(loaded);
    const all = Y.encodeStateAsUpdate(this.document);
    // A redaction changes the links too, and loses nothing.
    if (isReported && (wasGone || this.known.newIn(all)))
      this.#listener.onError(new Error(message));
    this.#listener.onUnstored(all, null);
  }

  #endAsErased(): never {
    this.#listener.onErased();
    throw this.#signal.reason;
  }

  /** The entries after the document's last, if the log still has that one. */
  async #read(to?: number): Promise<Api.Entries[]> {
    const missed = this.#lease.client.listEntries(this.document.name, { ...this.#fromHead(), to });
    const pages = [];
    for await (const page of missed.pages()) pages.push(page);
    return pages;
  }

  #adopt({ uid, snapshot, entries, headSeq, headLink }: Slice): void {
    this.#apply(decode([snapshot, ...entries.flatMap(({ patches }) => patches)]));
    this.#uid = uid;
    this.#foundBy = this.#lease.client;
    this.#head.moveTo(headSeq, headLink);
  }

  /** Applies the entries if they come next. `link` is at the last. */
  #take(entries: Api.Entry[], link: string | null | undefined): void {
    if (entries[0]?.seq !== this.#head.seq + 1) return;
    // One at a time: a restore has steps that an editor shows wrongly if they come as one update.
    for (const update of decode(entries.flatMap(({ patches }) => patches))) {
      this.#apply([update]);
      // Version 4 would merge them.
      (this.document as { flush?: () => void }).flush?.();
    }
    this.#head.moveTo(this.#head.seq + entries.length, link);
  }

  #apply(updates: Uint8Array[], origin: unknown = FROM_ANNALS): void {
    const applyEach = (transaction: Y.Transaction) => {
      this.#fromLog.add(transaction);
      for (const update of updates) {
        // An update that Annals reads and Yjs does not must not keep the rest from the editors.
        try {
          this.known.add(update);
          Y.applyUpdate(this.document, update);
        } catch (error) {
          this.#listener.onError(error);
        }
      }
    };
    this.#signal.throwIfAborted();
    Y.transact(this.document, applyEach, origin, false);
  }

  #fromHead() {
    return { after: this.#head.seq, link: this.#head.link, uid: this.#uid, signal: this.#signal };
  }
}

function encode(updates: Uint8Array[]): string[] {
  return updates.map((update) => Buffer.from(update).toString("base64"));
}

function decode(patches: unknown[]): Uint8Array[] {
  return patches
    .filter((patch) => patch !== "")
    .map((patch) => Buffer.from(patch as string, "base64"));
}
