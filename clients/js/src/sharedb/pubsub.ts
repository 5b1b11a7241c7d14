// A ShareDB pub/sub that also publishes what others append to the documents that have subscribers.

import type { Readable } from "node:stream";
import ShareDB from "sharedb";
import { Follower } from "./follower.ts";
import type { Store } from "./store.ts";
import { documentId } from "./types.ts";

type Callback = (error: ShareDB.Error | null) => void;

/** ShareDB's declarations lack it. */
const { MemoryPubSub } = ShareDB as unknown as { MemoryPubSub: new () => ShareDB.PubSub };

interface Subscription {
  readonly stream: Readable;
  /** By Annals' id. Two documents can have one channel, as `a.b`/`c` and `a`/`b.c` do. */
  readonly followers: Map<string, Follower>;
}

export class AnnalsPubSub extends ShareDB.PubSub {
  readonly #store: Store;
  readonly #inner: ShareDB.PubSub;
  readonly #subscriptions = new Map<string, Subscription>();

  constructor(store: Store, inner: ShareDB.PubSub = new MemoryPubSub()) {
    super();
    this.#store = store;
    this.#inner = inner;
  }

  /**
   * Follows the document if it has subscribers. A channel's name does not say which document it is
   * for, but ShareDB reads the document next, and that read waits for this.
   */
  follow(collection: string, id: string): Promise<void> | undefined {
    const channel = `${collection}.${id}`;
    const followers = this.#subscriptions.get(channel)?.followers;
    if (!followers) return undefined;
    const docId = documentId(collection, id);
    const follower =
      followers.get(docId) ??
      new Follower(this.#store, docId, (op) =>
        this._emit(channel, { ...op, c: collection, d: id }),
      );
    followers.set(docId, follower);
    return follower.started;
  }

  override close(callback?: Callback): void {
    super.close();
    this.#inner.close(callback);
  }

  protected _subscribe(channel: string, callback: Callback): void {
    this.#inner.subscribe(channel, (error, opened) => {
      if (error) return callback(error);
      this.#end(channel);
      const stream = opened as unknown as Readable;
      stream.on("data", (data) => this._emit(channel, data));
      this.#subscriptions.set(channel, { stream, followers: new Map() });
      callback(null);
    });
  }

  protected _unsubscribe(channel: string, callback: Callback): void {
    this.#end(channel);
    process.nextTick(callback, null);
  }

  protected _publish(channels: string[], data: object, callback: Callback): void {
    this.#inner.publish(channels, data, callback);
  }

  #end(channel: string): void {
    const subscription = this.#subscriptions.get(channel);
    this.#subscriptions.delete(channel);
    subscription?.stream.destroy();
    for (const follower of subscription?.followers.values() ?? []) follower.stop();
  }
}
