// The contract between an editor's sync server and its storage.

/**
 * An editor's own shapes are not known here. With `any` as their default, an adapter fits the
 * editor's declaration of the contract with no type arguments.
 */
// biome-ignore lint/suspicious/noExplicitAny: `unknown` would fit no editor's types.
export type Unspecified = any;

export interface CommentThread {
  id: string;
  /** Epoch milliseconds, or RFC 3339. */
  createdAt: number | string;
}

export interface StoredEntry<Patch = Unspecified> {
  seq: number;
  clientId: string;
  userId?: string;
  /** The program that made it on behalf of `userId`. */
  agent?: string;
  patches: readonly Patch[];
  /** Up to 4 kB of JSON that the sync server must get back. */
  meta?: unknown;
}

export interface DocRecord<Doc = Unspecified, Patch = Unspecified> {
  snapshotSeq: number;
  snapshot: Doc;
  /** Those after the snapshot, in order. */
  entries: readonly StoredEntry<Patch>[];
}

export interface HistorySlice<Doc = Unspecified, Patch = Unspecified>
  extends DocRecord<Doc, Patch> {
  headSeq: number;
}

export interface CollabStorage<
  Doc = Unspecified,
  Patch = Unspecified,
  Thread extends CommentThread = Unspecified,
> {
  init(): Promise<void>;
  close(): Promise<void>;
  /** The latest snapshot and what follows it. Null for an unknown document. */
  load(docId: string): Promise<DocRecord<Doc, Patch> | null>;
  /** Stores the snapshot at seq 0, unless the document exists. */
  createDoc(docId: string, initialDoc: Doc): Promise<void>;
  append(docId: string, entry: StoredEntry<Patch>): Promise<void>;
  saveSnapshot(docId: string, seq: number, doc: Doc): Promise<void>;
  /** The last snapshot up to `fromSeq`, and what follows it through `toSeq`. */
  history(docId: string, fromSeq: number, toSeq: number): Promise<HistorySlice<Doc, Patch> | null>;
  /** Deletes all that comes before the newest `keepSnapshots` snapshots. */
  prune(docId: string, keepSnapshots: number): Promise<void>;
  /** Oldest first. */
  listComments(docId: string): Promise<Thread[]>;
  saveComment(docId: string, thread: Thread): Promise<void>;
  deleteComment(docId: string, commentId: string): Promise<void>;
  /** Erases all of a document, if there is one. */
  deleteDoc(docId: string): Promise<void>;
}
