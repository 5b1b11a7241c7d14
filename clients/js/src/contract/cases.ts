// What the contract asks of an adapter, one case a rule.

import assert from "node:assert/strict";
import type { CollabStorage } from "../storage/types.ts";
import { assertSlice, content, entry, essentials, fill, thread } from "./sample.ts";

interface Case {
  name: string;
  prunes?: boolean;
  /** `id` gives the id of a document that no other case has. */
  run(storage: CollabStorage, id: (suffix?: string) => string): Promise<void>;
}

export const cases: Case[] = [
  {
    name: "an unknown document is null and has no comments",
    async run(storage, id) {
      await storage.prune(id(), 1);
      await storage.deleteComment(id(), "t1");
      await storage.deleteDoc(id());
      assert.equal(await storage.load(id()), null);
      assert.equal(await storage.history(id(), 0, 10), null);
      assert.deepEqual(await storage.listComments(id()), []);
    },
  },
  {
    name: "a new document has its first snapshot at seq 0",
    async run(storage, id) {
      assertSlice(await storage.load(await fill(storage, id(), 0)), 0, 0);
      assert.equal((await storage.history(id(), 0, 0))?.headSeq, 0);
    },
  },
  {
    name: "creating a document again changes nothing",
    async run(storage, id) {
      await storage.createDoc(await fill(storage, id(), 2), content("other"));
      assertSlice(await storage.load(id()), 0, 2);
    },
  },
  {
    name: "entries come back in order, with their authors",
    async run(storage, id) {
      assertSlice(await storage.load(await fill(storage, id(), 12)), 0, 12);
    },
  },
  {
    name: "payloads come back as they were given",
    async run(storage, id) {
      const patches = [
        { text: 'é 😀 "\\\n\u2028', deep: [[{ none: null }], [], {}] },
        -1.5,
        2 ** 53 - 1,
        false,
        "",
      ];
      const given = { seq: 1, clientId: "tab 'ü'", userId: "安", patches };
      await storage.createDoc(id(), { patches });
      await storage.append(id(), given);
      const found = await storage.load(id());
      assert.deepEqual([found?.snapshot, found?.entries.map(essentials)], [{ patches }, [given]]);
    },
  },
  {
    name: "of two entries for one seq, the log keeps one",
    async run(storage, id) {
      await fill(storage, id(), 0);
      const rivals = ["a", "b"].map((clientId) => ({ ...entry(1), clientId }));
      const outcomes = await Promise.allSettled(rivals.map((rival) => storage.append(id(), rival)));
      const accepted = rivals.filter((_, at) => outcomes[at].status === "fulfilled");
      assert.equal(accepted.length, 1, "exactly one of the appends must succeed");
      assert.deepEqual((await storage.load(id()))?.entries.map(essentials), accepted);
    },
  },
  {
    name: "documents that are written at once stay apart, however alike their ids",
    async run(storage, id) {
      const ids = ["a", "A", "a ", "a/b", "a%2Fb", "a?b#c", "é"].map((suffix) => id(suffix));
      await Promise.all(ids.map((each, at) => fill(storage, each, at)));
      for (const [at, each] of ids.entries()) assertSlice(await storage.load(each), 0, at);
    },
  },
  {
    name: "load gives the latest snapshot and only the entries after it",
    async run(storage, id) {
      assertSlice(await storage.load(await fill(storage, id(), 12, [9, 10])), 10, 12);
      await storage.saveSnapshot(id(), 12, content(12));
      await storage.saveSnapshot(id(), 4, content(4));
      assertSlice(await storage.load(id()), 12, 12);
    },
  },
  {
    name: "saving a snapshot again replaces it",
    async run(storage, id) {
      await storage.saveSnapshot(await fill(storage, id(), 2), 2, content("draft"));
      await storage.saveSnapshot(id(), 2, content(2));
      assertSlice(await storage.load(id()), 2, 2);
    },
  },
  {
    name: "history starts at the nearest snapshot, includes its end and gives the head",
    async run(storage, id) {
      await fill(storage, id(), 8, [3, 6]);
      for (const [from, to, snapshotSeq] of [
        [0, 0, 0],
        [0, 8, 0],
        [2, 3, 0],
        [3, 3, 3],
        [4, 7, 3],
        [6, 99, 6],
        [8, 8, 6],
      ]) {
        const slice = await storage.history(id(), from, to);
        assertSlice(slice, snapshotSeq, Math.min(to, 8));
        assert.equal(slice?.headSeq, 8, "headSeq must be the document's latest seq");
      }
    },
  },
  {
    name: "prune deletes nothing below 1, or with too few snapshots",
    async run(storage, id) {
      await fill(storage, id(), 5, [2, 4]);
      for (const keep of [0, -1, 3, 4]) await storage.prune(id(), keep);
      assertSlice(await storage.history(id(), 0, 5), 0, 5);
    },
  },
  {
    name: "prune keeps the newest snapshots, the entries after them and all comments",
    prunes: true,
    async run(storage, id) {
      await storage.saveComment(await fill(storage, id(), 7, [2, 4, 6]), thread("t1", 1));
      await storage.prune(id(), 2);
      await storage.append(id(), entry(8));
      assertSlice(await storage.history(id(), 4, 8), 4, 8);
      assertSlice(await storage.load(id()), 6, 8);
      assert.deepEqual(await storage.listComments(id()), [thread("t1", 1)]);
      // The contract leaves open how a read below the floor ends, but not that the history is gone.
      const below = await storage.history(id(), 0, 8).catch(() => null);
      assert.ok(!below?.entries.some(({ seq }) => seq <= 4), "pruned entries can still be read");
    },
  },
  {
    name: "threads are listed by createdAt, replaced whole and deleted one by one",
    async run(storage, id) {
      await fill(storage, id(), 0);
      await storage.saveComment(await fill(storage, id("other"), 0), thread("b", 5));
      const [a, b, c] = [thread("a", 1000), thread("b", 900), thread("c", 20_000)];
      for (const each of [c, { ...b, resolved: true }, a]) await storage.saveComment(id(), each);
      await storage.saveComment(id(), b);
      assert.deepEqual(await storage.listComments(id()), [b, a, c]);
      await storage.deleteComment(id(), "b");
      await storage.deleteComment(id(), "unknown");
      assert.deepEqual(await storage.listComments(id()), [a, c]);
      assert.deepEqual(await storage.listComments(id("other")), [thread("b", 5)]);
    },
  },
  {
    name: "deleteDoc leaves nothing of one document, and all of the others",
    async run(storage, id) {
      await fill(storage, id("doc-2"), 2);
      await storage.saveComment(await fill(storage, id(), 3, [2]), thread("t1", 1));
      await storage.deleteDoc(id());
      assert.equal(await storage.load(id()), null);
      assert.equal(await storage.history(id(), 0, 3), null);
      assertSlice(await storage.load(await fill(storage, id(), 1)), 0, 1);
      assert.deepEqual(await storage.listComments(id()), []);
      assertSlice(await storage.load(id("doc-2")), 0, 2);
    },
  },
];
