// Annals as a ShareDB database, with no queries.

import ShareDB from "sharedb";
import { hasCode } from "../authority/failures.ts";
import { invalid } from "../errors.ts";
import type { Unspecified } from "../storage/types.ts";
import { AnnalsPubSub } from "./pubsub.ts";
import { type Basis, Store, type StoreOptions } from "./store.ts";
import { documentId, type Operation, type Snapshot } from "./types.ts";

export interface AnnalsDBOptions extends StoreOptions {
  /** Who edits, given the connection's `agent.custom`. By default its `userId`, or else `user.id`. */
  userId?(custom: Unspecified): string | number | null | undefined;
  /** What carries presence between your servers, such as Redis. By default it stays in this one. */
  pubsub?: ShareDB.PubSub;
}

type Callback<T> = (error: Error | null, result?: T) => void;
type ReadOptions = { metadata?: boolean; agentCustom?: unknown } | null | undefined;

const asId = (id: unknown) => String(id ?? "") || undefined;

export class AnnalsDB extends ShareDB.DB {
  /** Give it to ShareDB too. It tells subscribers of restores, and of other servers' operations. */
  readonly pubsub: AnnalsPubSub;
  readonly #store: Store;
  readonly #userOf: NonNullable<AnnalsDBOptions["userId"]>;
  /** ShareDB tells a read whose connection it is for, and commits the object that the read gave. */
  readonly #submits = new WeakMap<Snapshot, { basis: Basis; custom: unknown }>();
  readonly #calls = new Set<Promise<unknown>>();

  constructor(options: AnnalsDBOptions) {
    super();
    this.#store = new Store(options);
    this.#userOf = options.userId ?? ((custom) => custom.userId ?? custom.user?.id);
    this.pubsub = new AnnalsPubSub(this.#store, options.pubsub);
  }

  /** Waits for the calls under way, but not for an outage. The Annals client stays open. */
  override close(callback?: () => void): void {
    this.#store.close();
    Promise.allSettled(this.#calls).then(() => callback && process.nextTick(callback));
  }

  /** After it, erasing an `opaque` document's history leaves only its present content. */
  saveSnapshot(collection: string, id: string): Promise<void> {
    return this.#store.saveSnapshot(documentId(collection, id));
  }

  override getSnapshot(
    collection: string,
    id: string,
    fields: { $submit?: boolean } | null | undefined,
    options: ReadOptions,
    callback: Callback<Snapshot>,
  ): void {
    this.#answer(callback, async () => {
      await this.pubsub.follow(collection, id);
      const withMetadata = Boolean(fields?.$submit || options?.metadata);
      const read = await this.#store.snapshot(documentId(collection, id), withMetadata);
      const snapshot = { id, ...read.snapshot };
      if (fields?.$submit)
        this.#submits.set(snapshot, { basis: read.basis, custom: options?.agentCustom });
      return snapshot;
    });
  }

  override getOps(
    collection: string,
    id: string,
    from: number | null,
    to: number | null,
    options: ReadOptions,
    callback: Callback<Operation[]>,
  ): void {
    this.#answer(callback, () => this.#operations(collection, id, from, to, options));
  }

  /**
   * A client that reconnects subscribes to all its documents of a collection at once, and one error
   * would fail them all. So a pruned one gets no operations, and fails alone at its next fetch.
   */
  override getOpsBulk(
    collection: string,
    from: Record<string, number | null>,
    to: Record<string, number | null> | null,
    options: ReadOptions,
    callback: Callback<Record<string, Operation[]>>,
  ): void {
    const read = async (id: string) => {
      const operations = this.#operations(collection, id, from[id], to?.[id], options);
      const unlessPruned = (error: unknown) =>
        !to && hasCode(error, "history_pruned") ? [] : Promise.reject(error);
      return [id, await operations.catch(unlessPruned)];
    };
    this.#answer(callback, async () =>
      Object.fromEntries(await Promise.all(Object.keys(from).map(read))),
    );
  }

  override getCommittedOpVersion(
    collection: string,
    id: string,
    snapshot: Snapshot,
    op: Operation,
    _options: unknown,
    callback: Callback<number>,
  ): void {
    this.#answer(callback, () => this.#store.versionOf(documentId(collection, id), op, snapshot.v));
  }

  override commit(
    collection: string,
    id: string,
    op: Operation,
    snapshot: Snapshot,
    _options: unknown,
    callback: Callback<boolean>,
  ): void {
    this.#answer(callback, async () => {
      const docId = documentId(collection, id);
      const submit = this.#submits.get(snapshot);
      const userId = this.#authorOf(op, submit?.custom);
      const { basis } = submit ?? (await this.#store.snapshot(docId, true));
      return this.#store.commit(docId, basis, op, snapshot, userId);
    });
  }

  async #operations(
    collection: string,
    id: string,
    from: number | null,
    to: number | null | undefined,
    options: ReadOptions,
  ): Promise<Operation[]> {
    await this.pubsub.follow(collection, id);
    const docId = documentId(collection, id);
    return this.#store.operations(docId, from ?? 0, to ?? undefined, Boolean(options?.metadata));
  }

  /** Only the server can set `m`. A second user there could not be taken out of it. */
  #authorOf(op: Operation, custom: unknown): string | undefined {
    const connected = custom ? asId(this.#userOf(custom)) : undefined;
    const named = asId(op.m?.userId);
    if (connected !== undefined && named !== undefined && connected !== named)
      throw invalid("op.m.userId must be the connection's user");
    return connected ?? named;
  }

  /** The callback runs outside the promise, so that what it throws is not swallowed. */
  #answer<T>(callback: Callback<T>, call: () => Promise<T | undefined>): void {
    const work = call().then(
      (result) => process.nextTick(callback, null, result),
      (error) => process.nextTick(callback, error),
    );
    this.#calls.add(work);
    work.then(() => this.#calls.delete(work));
  }
}
