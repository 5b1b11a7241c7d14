import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import * as Y from "yjs";
import { AnnalsClient } from "../src/index.ts";
import { entry, setUp } from "./fixture.ts";

const typed = (seq: number, insert: string) => entry(seq, { at: 0, insert });

/** The text is "BA", and was "A" at seq 1. */
async function scene(t: TestContext) {
  const parts = await setUp(t, []);
  await parts.direct.createDoc("doc", "", { format: "text" });
  await parts.direct.append("doc", [typed(1, "A"), typed(2, "B")]);
  return { ...parts, text: async () => (await parts.direct.state("doc")).state };
}

test("a restore whose reply is lost is sent again, and appends once", async (t) => {
  const { client, direct, proxy, text } = await scene(t);
  let lost = 0;
  proxy.otherwise = async (each) => {
    if (each.method !== "POST" || lost++ > 0) return each.forward();
    await each.loseReply();
    await direct.append("doc", typed(4, "C"));
  };
  assert.deepEqual(await client.restore("doc", 1), { headSeq: 3 });
  assert.deepEqual([await text(), (await direct.load("doc"))?.headSeq], ["CA", 4]);
});

test("another writer fails a restore only if the caller named the head", async (t) => {
  const { client, direct, proxy, text } = await scene(t);
  await assert.rejects(client.restore("doc", 1, { ifHead: 0 }), { code: "seq_conflict" });
  proxy.script.push(
    (head) => head.forward(),
    (first) => direct.append("doc", typed(3, "C")).then(() => first.forward()),
  );
  assert.deepEqual([await client.restore("doc", 1), await text()], [{ headSeq: 4 }, "A"]);
});

test("a revert whose reply is lost is sent again, and appends once", async (t) => {
  const { client, direct, proxy, text } = await scene(t);
  let lost = 0;
  proxy.otherwise = async (each) => {
    if (each.method !== "POST" || lost++ > 0) return each.forward();
    await each.loseReply();
    await direct.append("doc", typed(4, "C"));
  };
  const { headSeq, changes } = await client.revert("doc", { to: 1 });
  assert.deepEqual([headSeq, changes.at(-1)?.op, changes.at(-1)?.text], [3, "delete", "A"]);
  assert.deepEqual([await text(), (await direct.load("doc"))?.headSeq], ["CB", 4]);
});

test("another writer fails a revert only if the caller named the head", async (t) => {
  const { client, direct, proxy, text } = await scene(t);
  await assert.rejects(client.revert("doc", { to: 1 }, { ifHead: 0 }), { code: "seq_conflict" });
  assert.equal((await client.revert("doc", { to: 1 }, { dryRun: true })).headSeq, 2);
  proxy.script.push(
    (head) => head.forward(),
    (first) => direct.append("doc", typed(3, "C")).then(() => first.forward()),
  );
  assert.deepEqual([(await client.revert("doc", { to: 1 })).headSeq, await text()], [4, "CB"]);
});

test("a key that may not read restores a named version", async (t) => {
  const { tenant, direct, text } = await scene(t);
  await direct.saveVersion("doc", "draft", 1);
  const { apiKey } = await direct.createKey({ name: "writer", scopes: ["write"] });
  const writer = new AnnalsClient({ ...tenant, apiKey });
  t.after(() => writer.close());
  await writer.restore("doc", { version: "draft" }, { userId: "ann" });
  const last = (await direct.listEntries("doc").toArray()).at(-1);
  assert.deepEqual([await text(), last?.userId], ["A", "ann"]);
});

test("roots says which parts of a Yjs document come back", async (t) => {
  const { client } = await setUp(t, []);
  const doc = new Y.Doc();
  for (const root of ["title", "body"]) doc.getText(root).insert(0, "New");
  await client.createDoc("doc", "", { format: "yjs" });
  await client.append("doc", entry(1, Buffer.from(Y.encodeStateAsUpdate(doc)).toString("base64")));
  await client.restore("doc", { seq: 0, roots: ["body"] });
  Y.applyUpdate(doc, Buffer.from((await client.state("doc")).state as string, "base64"));
  assert.deepEqual(doc.toJSON(), { title: "New", body: "" });
});
