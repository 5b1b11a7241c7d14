// An editor's own declaration of the contract, with its own shapes, which an adapter has to fit.

type Node = { type: string; children: unknown[] };
type Entry = { seq: number; clientId: string; userId?: string; patches: readonly { op: string }[] };
type Thread = { id: string; createdAt: number; resolved: boolean };
type Record = { snapshotSeq: number; snapshot: Node; entries: readonly Entry[] };

interface Storage {
  init(): Promise<void>;
  close(): Promise<void>;
  load(docId: string): Promise<Record | null>;
  createDoc(docId: string, initialDoc: Node): Promise<void>;
  append(docId: string, entry: Entry): Promise<void>;
  saveSnapshot(docId: string, seq: number, doc: Node): Promise<void>;
  history(docId: string, from: number, to: number): Promise<(Record & { headSeq: number }) | null>;
  prune(docId: string, keepSnapshots: number): Promise<void>;
  listComments(docId: string): Promise<Thread[]>;
  saveComment(docId: string, thread: Thread): Promise<void>;
  deleteComment(docId: string, commentId: string): Promise<void>;
  deleteDoc(docId: string): Promise<void>;
}

export function start({ storage }: { storage: Storage }): Promise<void> {
  return storage.init();
}
