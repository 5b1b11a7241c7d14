// The documents that the cases work on, and how they are compared.

import assert from "node:assert/strict";
import type { CollabStorage, DocRecord, StoredEntry } from "../storage/types.ts";

export const content = (version: number | string) => ({
  type: "root",
  children: [{ text: `version ${version}` }],
});

/** Every third is anonymous. */
export function entry(seq: number): StoredEntry {
  const anonymous = { seq, clientId: `client-${seq % 2}`, patches: [{ op: "insert", at: seq }] };
  return seq % 3 === 0 ? anonymous : { ...anonymous, userId: `user-${seq % 3}` };
}

export const thread = (id: string, createdAt: number, text = "A remark") => ({
  id,
  createdAt,
  comments: [{ userId: "user-1", text }],
});

/** Creates a document with entries up to `head`, and a snapshot at each of `snapshots`. */
export async function fill(
  storage: CollabStorage,
  id: string,
  head: number,
  snapshots: number[] = [],
): Promise<string> {
  await storage.createDoc(id, content(0));
  for (let seq = 1; seq <= head; seq++) {
    await storage.append(id, entry(seq));
    if (snapshots.includes(seq)) await storage.saveSnapshot(id, seq, content(seq));
  }
  return id;
}

/** An adapter may give more fields than the contract names, and `userId: undefined` for none. */
export function essentials({ seq, clientId, userId, patches }: StoredEntry): StoredEntry {
  return userId === undefined ? { seq, clientId, patches } : { seq, clientId, userId, patches };
}

/** Asserts that `found` is what `fill` stored, from the snapshot at `snapshotSeq` through `to`. */
export function assertSlice(found: DocRecord | null, snapshotSeq: number, to: number): void {
  assert.ok(found, "the document is missing");
  assert.deepEqual(
    {
      snapshotSeq: found.snapshotSeq,
      snapshot: found.snapshot,
      entries: found.entries.map(essentials),
    },
    {
      snapshotSeq,
      snapshot: content(snapshotSeq),
      entries: Array.from({ length: to - snapshotSeq }, (_, at) => entry(snapshotSeq + 1 + at)),
    },
  );
}
