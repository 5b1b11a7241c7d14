// An asynchronous failover loses commits, and their seqs then go to other entries.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { DocEvent } from "../src/index.ts";
import { backUp } from "./backup.ts";
import { entry, outcomes, range, server, setUp } from "./fixture.ts";

const entries = (first: number, last: number, patch: string) =>
  range(first, last).map((seq) => entry(seq, patch));

/** The document has five entries. `failOver` keeps those, and has others after them through `last`. */
async function scene(t: TestContext, last: number) {
  const parts = await setUp(t);
  await parts.direct.append("doc", entries(1, 5, "kept"));
  const rewind = await backUp(server, parts.tenant);
  const log = [...entries(1, 5, "kept"), ...entries(6, last, "new")];
  await parts.direct.append("doc", log.slice(5));
  const failOver = await backUp(server, parts.tenant);
  await rewind();
  return { ...parts, failOver, patches: log.map(({ patches }) => patches[0]) };
}

async function nextEntry(events: AsyncGenerator<DocEvent, void>) {
  for (;;) {
    const { value } = await events.next();
    if (value?.type !== "open") return value?.type === "entry" ? value : assert.fail(value?.type);
  }
}

test("a follower of lost entries is told, however it came by them", async (t) => {
  for (const source of ["the stream", "before the stream", "a load"]) {
    const { client, direct, failOver } = await scene(t, 9);
    await direct.append("doc", entries(6, 8, "lost"));
    const link = source === "a load" ? (await client.load("doc"))?.headLink : undefined;
    const events = client.events("doc", { after: source === "the stream" ? 7 : 8, link });
    if (source === "the stream") await nextEntry(events);
    if (source === "before the stream") await events.next();
    await failOver();
    await assert.rejects(nextEntry(events), { name: "HistoryDivergedError", headSeq: 9 }, source);
  }
});

test("a follower that has only kept entries goes on", async (t) => {
  const { client, direct, failOver } = await scene(t, 9);
  await direct.append("doc", entries(6, 8, "lost"));
  const first = client.events("doc", { after: 4 });
  const { link } = await nextEntry(first);
  await first.return();
  await failOver();
  const next = await nextEntry(client.events("doc", { after: 5, link }));
  assert.deepEqual([typeof link, next.entry.patches], ["string", ["new"]]);
});

test("a follower of a document that was lost whole is not told that it was erased", async (t) => {
  const { tenant, client, direct } = await setUp(t, []);
  const failOver = await backUp(server, tenant);
  await direct.createDoc("doc", null);
  const events = client.events("doc");
  await events.next();
  await failOver();
  await assert.rejects(events.next(), { code: "doc_not_found", erased: false });
});

test("a read of several pages never mixes two histories", async (t) => {
  const { tenant, client, direct, proxy, failOver, patches } = await scene(t, 10_003);
  await direct.append("doc", entries(6, 10_003, "lost"));
  const startOver = await backUp(server, tenant);
  const failOverBetweenPages = async () => {
    await startOver();
    proxy.script.push(
      (first) => first.forward(),
      (second) => failOver().then(() => second.forward()),
    );
  };
  await failOverBetweenPages();
  await assert.rejects(client.listEntries("doc").toArray(), { code: "history_diverged" });
  for (const read of [() => client.load("doc"), () => client.history("doc", { to: 10_002 })]) {
    await failOverBetweenPages();
    const found = (await read())?.entries.map(({ patches }) => patches[0]) ?? [];
    assert.ok(found.length > 10_000 && found.every((patch, at) => patch === patches[at]));
  }
});

test("a write with a link goes only to the history that has it", async (t) => {
  const { client, stored, failOver, patches } = await scene(t, 8);
  const kept = (await client.load("doc"))?.headLink;
  const { link } = await client.appendLinked("doc", entries(6, 8, "lost"), { link: kept });
  await failOver();
  const writes = [
    client.append("doc", entry(9), { link }),
    client.saveSnapshot("doc", 8, "lost", { link }),
    client.saveSnapshot("doc", 5, "kept", { link: kept }),
  ];
  assert.deepEqual(await outcomes(writes), ["history_diverged", "history_diverged", "stored"]);
  assert.deepEqual(await stored(), patches);
});

test("a storage writes nothing of a lost history, until the document is loaded again", async (t) => {
  // The other history ends before the lost one, where it did, or where a later append would fit.
  for (const last of [7, 8, 9]) {
    const { storage, direct, stored, failOver, patches } = await scene(t, last);
    await storage.load("doc");
    for (const each of entries(6, 8, "lost")) await storage.append("doc", each);
    await failOver();
    await storage.createDoc("doc", null);
    const writes = [
      ...[9, 10, 11, 8].map((seq) => storage.append("doc", entry(seq, "lost"))),
      ...[7, 8, 9].map((seq) => storage.saveSnapshot("doc", seq, "lost")),
    ];
    for (const code of await outcomes(writes)) assert.match(code, /history_diverged|seq_conflict/);
    assert.deepEqual([await stored(), (await direct.load("doc"))?.snapshotSeq], [patches, 0]);

    await storage.load("doc");
    await storage.append("doc", entry(last + 1));
    await storage.saveSnapshot("doc", last, "new");
    assert.equal((await direct.load("doc"))?.snapshot, "new");
  }
});

test("a storage that only loaded the lost entries writes nothing on top of them", async (t) => {
  const { storage, direct, failOver } = await scene(t, 8);
  await direct.append("doc", entries(6, 8, "lost"));
  await storage.load("doc");
  await failOver();
  const writes = [storage.append("doc", entry(9)), storage.saveSnapshot("doc", 8, "lost")];
  assert.deepEqual(await outcomes(writes), ["history_diverged", "history_diverged"]);
});

test("a storage goes on after entries of other writers, also pruned ones", async (t) => {
  const { storage, direct, stored } = await setUp(t);
  await storage.load("doc");
  await direct.append("doc", entry(1));
  await storage.append("doc", entry(2));
  await direct.append("doc", entry(3));
  await direct.saveSnapshot("doc", 3, "three");
  await direct.prune("doc", 1);
  await storage.append("doc", entry(4));
  assert.deepEqual(await stored(), [4]);
});
