// Annals as a `CollabStorage`.

import type { AnnalsClient } from "../api/client.ts";
import type { Entry, FormatName } from "../api/schemas.generated.ts";
import { AnnalsError, closed, HistoryPrunedError, invalid } from "../errors.ts";
import { abortable } from "../http/abort.ts";
import type { CallOptions, ClientOptions } from "../http/transport.ts";
import { toJson } from "../input.ts";
import { PAST_THE_END, type Slice } from "../log/reading.ts";
import { type AppendQueues, StorageClient } from "./appends.ts";
import { Basis, unlessUnreadable } from "./basis.ts";
import { Recent } from "./recent.ts";
import type {
  CollabStorage,
  CommentThread,
  DocRecord,
  HistorySlice,
  StoredEntry,
  Unspecified,
} from "./types.ts";

export interface StorageOptions extends ClientOptions {
  /** Of the documents that it creates. `opaque` by default, whatever the tenant's default is. */
  format?: FormatName;
}

const REMEMBERED_DOCUMENTS = 50_000;

/** The contract takes any number, such as `Infinity` for the head. */
const whole = (count: number) => Math.min(Math.max(Math.floor(count), 0), Number.MAX_SAFE_INTEGER);

function stored({ seq, clientId, userId, agent, patches, meta }: Entry): StoredEntry {
  const entry: StoredEntry =
    userId === undefined || userId === null
      ? { seq, clientId, patches }
      : { seq, clientId, userId, patches };
  if (agent !== undefined && agent !== null) entry.agent = agent;
  if (meta !== undefined && meta !== null) entry.meta = meta;
  return entry;
}

function record({ snapshotSeq, snapshot, entries }: Slice): DocRecord {
  return { snapshotSeq, snapshot, entries: entries.map(stored) };
}

export class AnnalsStorage<
  Doc = Unspecified,
  Patch = Unspecified,
  Thread extends CommentThread = Unspecified,
> implements CollabStorage<Doc, Patch, Thread>
{
  /** The rest of the API, over the same connections. */
  readonly client: AnnalsClient;
  readonly #format: FormatName;
  /**
   * What each id meant when an editor opened it, by `load` or `createDoc`, with the appends since.
   * It outlasts the document's erasure, which is when it is needed.
   */
  readonly #bases = new Recent<Basis>(REMEMBERED_DOCUMENTS);
  readonly #appends: AppendQueues;
  readonly #calls = new Set<Promise<unknown>>();
  #closed = false;

  constructor(options: StorageOptions) {
    const client = new StorageClient(options);
    this.client = client;
    this.#appends = client.queues;
    this.#format = options.format ?? "opaque";
  }

  /** Fails on a wrong URL or key, so that a sync server does not start with one. */
  async init(): Promise<void> {
    try {
      for await (const _ of this.client.listComments("annals-client")) break;
    } catch (error) {
      // The key is valid, though not for reading.
      if (!(error instanceof AnnalsError && error.code === "forbidden")) throw error;
    }
  }

  /** Waits for the calls under way. Aborting `signal` rejects them instead. */
  async close({ signal }: CallOptions = {}): Promise<void> {
    this.#closed = true;
    try {
      await abortable(Promise.allSettled(this.#calls), signal);
    } finally {
      await this.client.close({ signal });
    }
  }

  load(docId: string): Promise<DocRecord<Doc, Patch> | null> {
    return this.#afterAppends(docId, async () => {
      const slice = await this.client.load(docId);
      if (slice) this.#bases.set(docId, new Basis(slice.uid, slice.headSeq, slice.headLink));
      return slice && record(slice);
    });
  }

  createDoc(docId: string, initialDoc: Doc): Promise<void> {
    return this.#track(async () => {
      const { uid } = await this.client.createDoc(docId, initialDoc, { format: this.#format });
      if (this.#bases.get(docId)?.uid !== uid) this.#bases.set(docId, new Basis(uid));
    });
  }

  async append(docId: string, entry: StoredEntry<Patch>): Promise<void> {
    if (this.#closed) throw closed();
    if (typeof entry !== "object" || entry === null) throw invalid("an entry must be an object");
    await this.#appends.add(docId, this.#basis(docId), entry);
  }

  saveSnapshot(docId: string, seq: number, doc: Doc): Promise<void> {
    const basis = this.#basis(docId);
    return this.#track(async () => {
      // The editor may go on changing its document while the appends are awaited.
      const { snapshot } = JSON.parse(toJson({ snapshot: doc }));
      await this.client.flush(docId);
      const link = await basis.linkAt(this.client, docId, seq);
      await this.client.saveSnapshot(docId, seq, snapshot, { uid: basis.uid, link });
    });
  }

  /** Where `fromSeq` has been pruned, the slice starts at the oldest snapshot that is kept. */
  history(docId: string, fromSeq: number, toSeq: number): Promise<HistorySlice<Doc, Patch> | null> {
    return this.#afterAppends(docId, async () => {
      for (let from = whole(fromSeq); ; ) {
        try {
          const slice = await this.client.history(docId, {
            from,
            to: Math.max(from, whole(toSeq)),
          });
          if (!slice) return null;
          slice.entries = slice.entries.filter(({ seq }) => seq <= toSeq);
          return { ...record(slice), headSeq: slice.headSeq };
        } catch (error) {
          if (!(error instanceof HistoryPrunedError && error.earliestSeq > from)) throw error;
          from = error.earliestSeq;
        }
      }
    });
  }

  prune(docId: string, keepSnapshots: number): Promise<void> {
    return this.#track(async () => {
      if (keepSnapshots >= 1) await this.client.prune(docId, whole(Math.ceil(keepSnapshots)));
    });
  }

  listComments(docId: string): Promise<Thread[]> {
    return this.#track(
      () => this.client.listComments(docId, { ids: true }).toArray() as Promise<Unspecified>,
    );
  }

  saveComment(docId: string, thread: Thread): Promise<void> {
    const uid = this.#bases.get(docId)?.uid;
    return this.#track(async () => {
      const { id } = thread;
      const copy = JSON.parse(toJson(thread));
      // The route takes no `uid`, and a thread of an erased document must not go to its successor.
      const head = this.client.listEntries(docId, { after: PAST_THE_END, uid });
      if (uid) await head.firstPage().catch(unlessUnreadable);
      await this.client.saveComment(docId, id, copy);
    });
  }

  deleteComment(docId: string, commentId: string): Promise<void> {
    return this.#track(() => this.client.deleteComment(docId, commentId));
  }

  deleteDoc(docId: string): Promise<void> {
    return this.#afterAppends(docId, async () => {
      await this.client.deleteDoc(docId);
    });
  }

  #basis(docId: string): Basis {
    const known = this.#bases.get(docId);
    if (known) return known;
    const basis = new Basis();
    this.#bases.set(docId, basis);
    return basis;
  }

  /** A call does not overtake the appends that were made before it. */
  #afterAppends<T>(docId: string, call: () => Promise<T>): Promise<T> {
    return this.#track(() => this.client.flush(docId).then(call));
  }

  async #track<T>(call: () => Promise<T>): Promise<T> {
    if (this.#closed) throw closed();
    const work = call();
    this.#calls.add(work);
    return work.finally(() => this.#calls.delete(work));
  }
}
