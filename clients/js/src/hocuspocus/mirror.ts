// Keeps a Hocuspocus document equal to its log in Annals.

import type { Document } from "@hocuspocus/server";
import * as Y from "yjs";

import {
  type Api,
  DocNotFoundError,
  HistoryPrunedError,
  SeqConflictError,
  type Slice,
} from "../index.ts";
import { birthmark, hasBirthmark } from "./birthmark.ts";
import type { Lease } from "./clients.ts";
import { Known } from "./known.ts";
import type { Edit } from "./writer.ts";

export interface MirrorListener {
  /** The document has changed in a way that the log may lack. */
  onUnstored(update: Uint8Array, origin: unknown): void;
  onErased(): void;
  onError(error: unknown): void;
}

/** The Yjs origin of what comes from the log. */
const FROM_ANNALS = "annals";

export class Mirror {
  /** What the log holds up to `#head`, with the deletions that Yjs derives from it. */
  known = new Known();
  readonly #lease: Lease;
  readonly document: Document;
  readonly #signal: AbortSignal;
  readonly #listener: MirrorListener;
  #uid = "";
  #head = 0;
  /** A birthmark that the log lacks. It goes with the next entry, since opening stores none. */
  #unstoredMark: Uint8Array[] = [];
  #applying: { origin: unknown } | undefined;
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
    document.on("update", (update: Uint8Array, origin: unknown) => {
      if (this.#applying && this.#applying.origin === origin) this.known.add(update);
      else this.#listener.onUnstored(update, origin);
    });
    this.#uid = loaded.uid;
    this.#adopt(loaded);
    if (!hasBirthmark(document.name, document)) {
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
   * Stores the edits, then applies them. If they are `numbered` and the log has moved on, it
   * catches up instead, and gives false. Call it in `exclusive`.
   */
  async append(edits: Edit[], numbered: boolean): Promise<boolean> {
    const entries = edits.map(({ author, update }, index) => ({
      ...author,
      ...(numbered && { seq: this.#head + 1 + index }),
      patches: encode(index === 0 ? [update, ...this.#unstoredMark] : [update]),
    }));
    try {
      const options = { uid: this.#uid, signal: this.#signal };
      const headSeq = await this.#lease.client.append(this.document.name, entries, options);
      this.#unstoredMark = [];
      for (const { update, origin } of edits) this.#apply([update], origin);
      if (numbered || headSeq === this.#head + edits.length) this.#head += edits.length;
      return true;
    } catch (error) {
      await this.#recover(error);
      return false;
    }
  }

  /** Applies what others append, until the stream ends. */
  async follow(): Promise<void> {
    try {
      for await (const event of this.#lease.client.events(this.document.name, this.#fromHead())) {
        if (event.type === "erased") return this.#listener.onErased();
        if (event.type === "entry") await this.exclusive(() => this.#take([event.entry]));
      }
    } catch (error) {
      await this.exclusive(() => this.#recover(error));
    }
  }

  /** Catches up if that is the answer to `error`, and otherwise throws it. */
  async #recover(error: unknown): Promise<void> {
    if (error instanceof DocNotFoundError) this.#listener.onErased();
    if (error instanceof HistoryPrunedError) return this.#adopt(await this.#reload());
    if (!(error instanceof SeqConflictError)) throw error;
    if (error.headSeq < this.#head) return this.#giveBack(error.headSeq);
    const missed = this.#lease.client.listEntries(this.document.name, this.#fromHead());
    await missed.toArray().then(
      (entries) => this.#take(entries),
      (next) => this.#recover(next),
    );
  }

  // The database was restored from a backup. What it lost is stored again at once, before an editor
  // brings it and is taken for its author.
  async #giveBack(headSeq: number): Promise<void> {
    const loaded = await this.#reload();
    this.#listener.onError(
      new Error(`The log went back from seq ${this.#head} to ${headSeq}; storing the rest again`),
    );
    this.known = new Known();
    this.#adopt(loaded);
    this.#listener.onUnstored(Y.encodeStateAsUpdate(this.document), null);
  }

  async #reload(): Promise<Slice> {
    const loaded = await this.#lease.client.load(this.document.name, { signal: this.#signal });
    if (loaded?.uid === this.#uid) return loaded;
    this.#listener.onErased();
    throw this.#signal.reason;
  }

  #adopt({ snapshot, snapshotSeq, entries }: Slice): void {
    this.#apply(decode([snapshot, ...entries.flatMap(({ patches }) => patches)]));
    this.#head = snapshotSeq + entries.length;
  }

  #take(entries: Api.Entry[]): void {
    for (const { seq, patches } of entries) {
      if (seq !== this.#head + 1) continue;
      this.#apply(decode(patches));
      this.#head = seq;
    }
  }

  #apply(updates: Uint8Array[], origin: unknown = FROM_ANNALS): void {
    const applyEach = () => {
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
    this.#applying = { origin };
    try {
      Y.transact(this.document, applyEach, origin, false);
    } finally {
      this.#applying = undefined;
    }
  }

  #fromHead() {
    return { after: this.#head, uid: this.#uid, signal: this.#signal };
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
