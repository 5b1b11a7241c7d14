import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { VersionResult } from "@blocknote/core/extensions";
import * as Y from "yjs";

import { AnnalsVersionStorage, type VersionStorageOptions } from "../../src/blocknote/index.ts";
import type { Api } from "../../src/index.ts";
import { range, setUp } from "../fixture.ts";
import { waitFor } from "../server.ts";

const { signal } = new AbortController();
const timeOf = (seq: number) => Date.UTC(2020, 0, 1, seq);
const base64 = (update: Uint8Array) => Buffer.from(update).toString("base64");

function valueIn<T>(result: VersionResult<T> | undefined): T {
  assert.ok(result?.ok, JSON.stringify(result));
  return result.value;
}

/** Each version is an hour after the last, and adds an "x". */
async function scene(t: TestContext, versions: number) {
  const { direct: annals, proxy } = await setUp(t, []);
  const ydoc = new Y.Doc();
  const lines: object[] = [{ type: "document", id: "doc", format: "yjs", snapshot: "" }];
  ydoc.on("update", (update) => {
    const seq = lines.length;
    const author = { clientId: "c", userId: "ann", agent: seq === 2 ? "helper" : undefined };
    lines.push({
      type: "entry",
      seq,
      ...author,
      createdAt: timeOf(seq),
      patches: [base64(update)],
    });
  });
  for (const _ of range(1, versions)) ydoc.getText("text").insert(0, "x");
  await annals.importArchive(lines.map((line) => JSON.stringify(line)).join("\n"));
  function open(
    more: Partial<VersionStorageOptions> = {},
    scopes: Api.Scope[] = ["read", "write"],
  ) {
    const getToken = (docId: string) => annals.createToken({ docId, scopes });
    const options = { url: proxy.url, docId: "doc", getToken, ydoc, onError() {} };
    return new AnnalsVersionStorage({ ...options, ...more });
  }
  return { annals, proxy, ydoc, open };
}

async function textOf(storage: AnnalsVersionStorage, id: string): Promise<string> {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, valueIn(await storage.getContent(id, signal)));
  return doc.getText("text").toString();
}

test("it lists in pages, with agents and with the time of a version that was restored", async (t) => {
  const { annals, open } = await scene(t, 52);
  await annals.restore("doc", 1);
  const storage = open();
  const first = valueIn(await storage.list(signal));
  assert.deepEqual(first.snapshots[0].restoredFrom, { id: "1", createdAt: timeOf(1) });
  const { snapshots, nextCursor } = valueIn(await storage.list(signal, first.nextCursor));
  assert.deepEqual(
    [first.snapshots.length, nextCursor, ...snapshots.map((it) => [it.id, it.createdAt, it.by])],
    [
      50,
      undefined,
      ["3", timeOf(3), ["ann"]],
      ["2", timeOf(2), ["helper"]],
      ["1", timeOf(1), ["ann"]],
    ],
  );
  assert.equal(await textOf(storage, "2"), "xx");
});

test("it names the version that it listed as current, and keeps named ones after a prune", async (t) => {
  const { annals, open, ydoc } = await scene(t, 3);
  const storage = open();
  await storage.list(signal);
  await annals.restore("doc", 2);
  assert.equal(valueIn(await storage.create?.(new Uint8Array(), "Three")).id, "3");
  assert.deepEqual(await storage.rename?.("1", "Three"), {
    ok: false,
    error: { type: "conflict" },
  });
  for (const name of ["Uno", "One"]) valueIn(await storage.rename?.("1", name));
  await annals.saveSnapshot("doc", 3, base64(Y.encodeStateAsUpdate(ydoc)));
  await annals.prune("doc", 1);
  const { snapshots } = valueIn(await storage.list(signal));
  assert.deepEqual(
    snapshots.map(({ name }) => name),
    [undefined, "Three", "One"],
  );
  assert.equal((await storage.rename?.("1", undefined))?.ok, false);
  assert.equal((await annals.getVersion("doc", "One")).seq, 1);
  assert.equal(await textOf(storage, "1"), "x");
  valueIn(await storage.remove?.("1"));
  assert.deepEqual(await storage.getContent("1", signal), {
    ok: false,
    error: { type: "not-found" },
  });
  assert.deepEqual(
    (await annals.listVersions("doc").toArray()).map(({ name }) => name),
    ["Three"],
  );
});

test("a restore is done only once the live document has it", async (t) => {
  const { annals, open, ydoc, proxy } = await scene(t, 3);
  const storage = open();
  await storage.list(signal);
  const shown = storage
    .restore?.("1")
    .then((result) => [result.ok, ydoc.getText("text").toString()]);
  await waitFor("it has read the entry", () =>
    proxy.seen.some(({ path, response }) => path.includes("/events") && response.closed),
  );
  const [{ patches }] = await annals.listEntries("doc", { after: 3 }).toArray();
  for (const patch of patches as string[]) Y.applyUpdate(ydoc, Buffer.from(patch, "base64"));
  assert.deepEqual(await shown, [true, "x"]);
});

test("a second restore of a version undoes what was typed since the first", async (t) => {
  const { annals, open, ydoc } = await scene(t, 3);
  const storage = open();
  await storage.list(signal);
  for (const head of [3, 5]) {
    const restored = storage.restore?.("1");
    await waitFor("it is stored", async () => (await annals.state("doc")).seq > head);
    const [{ patches }] = await annals.listEntries("doc", { after: head }).toArray();
    for (const patch of patches as string[]) Y.applyUpdate(ydoc, Buffer.from(patch, "base64"));
    assert.deepEqual([(await restored)?.ok, ydoc.getText("text").toString()], [true, "x"]);
    const before = Y.encodeStateVector(ydoc);
    ydoc.getText("text").insert(0, "y");
    const typed = [base64(Y.encodeStateAsUpdate(ydoc, before))];
    await annals.append("doc", { seq: head + 2, clientId: "c", patches: typed });
  }
});

test("failures are results, and wrong options throw", async (t) => {
  const { open, proxy } = await scene(t, 2);
  const heard: string[] = [];
  const reader = open({ onError: ({ code }) => heard.push(code) }, ["read"]);
  await reader.list(signal);
  const failure = (error: object) => ({ ok: false, error });
  assert.deepEqual(await reader.restore?.("1"), failure({ type: "forbidden" }));
  assert.deepEqual(await open({ docId: "none" }).list(signal), failure({ type: "not-found" }));
  proxy.otherwise = (each) => each.answer(500, "Broken");
  assert.deepEqual(await reader.list(signal), failure({ type: "server", status: 500 }));
  proxy.otherwise = (each) => each.response.destroy();
  assert.deepEqual(await reader.list(signal), failure({ type: "network" }));
  assert.deepEqual(heard, ["forbidden", "bad_reply", "connection_failed"]);
  await assert.rejects(reader.list(AbortSignal.abort()), { name: "AbortError" });

  const { restore, rename, remove, create } = open({ readOnly: true });
  assert.deepEqual([restore, rename, remove, create].filter(Boolean), []);
  assert.throws(() => open({ ydoc: undefined }), /ydoc must be/);
  assert.throws(() => open({ url: "" }), /url must look like/);
  assert.throws(() => open({ docId: "" }), /id must not be empty/);
});
