import assert from "node:assert/strict";
import { test } from "node:test";
import { AnnalsStorage, type CollabStorage, runStorageContract } from "../src/index.ts";
import { Recent } from "../src/storage/recent.ts";
import { entry, outcomes, range, setUp } from "./fixture.ts";

test("it passes the contract, and the suite leaves nothing behind", async (t) => {
  const { storage, direct } = await setUp(t, []);
  await storage.init();
  await runStorageContract(storage);
  assert.deepEqual(await direct.listDocs().toArray(), []);
});

test("the suite names each rule that an adapter breaks", async (t) => {
  const { tenant } = await setUp(t, []);
  const real = new AnnalsStorage(tenant);
  const faults: [RegExp[], Partial<CollabStorage>][] = [
    [
      [/prune keeps/, /listed by createdAt/, /one seq/, /nearest snapshot/],
      {
        prune: async () => {},
        listComments: async (id) => (await real.listComments(id)).reverse(),
        append: (id, each) => real.append(id, each).catch(() => {}),
        history: (id, from, to) => real.history(id, from, to + 1),
      },
    ],
    [
      [/with their authors/, /deleteDoc leaves/],
      {
        append: (id, each) => real.append(id, { ...each, userId: undefined }),
        deleteDoc: async () => {},
      },
    ],
  ];
  for (const [rules, overrides] of faults) {
    const broken = new Proxy(real, {
      get: (_, name: keyof CollabStorage) => overrides[name] ?? real[name].bind(real),
    });
    await assert.rejects(runStorageContract(broken), (error: Error) => {
      for (const rule of rules) assert.match(error.message, rule);
      assert.doesNotMatch(error.message, /first snapshot at seq 0/);
      return true;
    });
  }
});

test("init refuses a wrong key, and takes one that cannot read", async (t) => {
  const { tenant, direct } = await setUp(t, []);
  await assert.rejects(new AnnalsStorage({ ...tenant, apiKey: "wrong" }).init(), {
    code: "unauthenticated",
  });
  const { apiKey } = await direct.createKey({ name: "writer", scopes: ["write"] });
  await new AnnalsStorage({ ...tenant, apiKey }).init();
});

test("documents are opaque unless told otherwise", async (t) => {
  const { tenant, storage, direct } = await setUp(t, []);
  await direct.changeSettings({ defaultFormat: "slate" });
  await storage.createDoc("a", "");
  await new AnnalsStorage({ ...tenant, format: "text" }).createDoc("b", "");
  assert.deepEqual(
    (await direct.listDocs().toArray()).map(({ format }) => format),
    ["opaque", "text"],
  );
});

test("payloads keep their key order, NUL and lone surrogates", async (t) => {
  const { storage } = await setUp(t, []);
  const payload = JSON.parse('{"z":"\\u0000\\ud800","a":1e300,"__proto__":{"x":1}}');
  await storage.createDoc("doc", payload);
  await storage.append("doc", entry(1, payload));
  const expected = { snapshotSeq: 0, snapshot: payload, entries: [entry(1, payload)] };
  assert.equal(JSON.stringify(await storage.load("doc")), JSON.stringify(expected));
});

test("history below the floor starts at the floor, and takes any numbers", async (t) => {
  const { storage, direct } = await setUp(t);
  await direct.append(
    "doc",
    range(1, 6).map((seq) => entry(seq)),
  );
  await storage.saveSnapshot("doc", 3, "three");
  await storage.prune("doc", 1);
  for (const [from, to, last] of [
    [0, 5, 5],
    [0, 2, 3],
    [-1, Infinity, 6],
    [5, 4, 4],
    [99, 99, 6],
  ]) {
    const entries = range(4, last).map((seq) => entry(seq));
    assert.deepEqual(await storage.history("doc", from, to), {
      snapshotSeq: 3,
      snapshot: "three",
      entries,
      headSeq: 6,
    });
  }
  await assert.rejects(direct.history("doc", { from: 0 }), {
    name: "HistoryPrunedError",
    earliestSeq: 3,
  });
});

test("a long log is read to its end, and afresh if it changes between pages", async (t) => {
  const { storage, direct, proxy } = await setUp(t);
  for (const first of [1, 5004])
    await direct.append(
      "doc",
      range(first, first + 5002).map((seq) => entry(seq)),
    );
  const seqs = (found: { entries: readonly { seq: number }[] } | null) =>
    found?.entries.map(({ seq }) => seq);
  assert.deepEqual(seqs(await storage.load("doc")), range(1, 10_006));
  assert.deepEqual(seqs(await storage.history("doc", 0, 10_002)), range(1, 10_002));

  proxy.script.push(
    (first) => first.forward(),
    async (second) => {
      await direct.deleteDoc("doc");
      await direct.createDoc("doc", "successor");
      await second.forward();
    },
  );
  assert.deepEqual(await storage.load("doc"), {
    snapshotSeq: 0,
    snapshot: "successor",
    entries: [],
  });
});

test("lists are read past their first page", async (t) => {
  const { storage, direct } = await setUp(t, []);
  const threads = range(1, 1003).map((createdAt) => ({ id: `t${createdAt}`, createdAt }));
  const lines = [
    { type: "document", id: "doc", format: "opaque", snapshot: 0 },
    ...threads.map((thread) => ({ type: "comment", id: thread.id, thread })),
  ];
  await direct.importArchive(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  assert.deepEqual(await storage.listComments("doc"), threads);
});

test("a thread that another client saved without its id has it", async (t) => {
  const { storage, direct } = await setUp(t);
  await direct.saveComment("doc", "t", { createdAt: 1 });
  assert.deepEqual(await storage.listComments("doc"), [{ id: "t", createdAt: 1 }]);
  assert.deepEqual(await direct.listComments("doc").toArray(), [{ createdAt: 1 }]);
});

test("a snapshot can be kept from being replaced", async (t) => {
  const { client } = await setUp(t);
  await assert.rejects(client.saveSnapshot("doc", 0, "other", { replace: false }), {
    code: "already_exists",
  });
});

test("an editor of an erased document cannot write to its successor", async (t) => {
  const { storage, direct, stored } = await setUp(t);
  await storage.load("doc");
  await direct.deleteDoc("doc");
  await assert.rejects(storage.append("doc", entry(1)), { name: "DocNotFoundError", erased: true });
  await direct.createDoc("doc", "successor");
  await storage.history("doc", 0, 0);
  await assert.rejects(storage.append("doc", entry(1)), { code: "doc_not_found" });
  await assert.rejects(storage.saveSnapshot("doc", 0, "old"), { code: "doc_not_found" });
  const thread = { id: "t", createdAt: 1 };
  await assert.rejects(storage.saveComment("doc", thread), { code: "doc_not_found" });
  assert.equal((await storage.load("doc"))?.snapshot, "successor");
  await storage.append("doc", entry(1, "new"));
  assert.deepEqual(await stored(), ["new"]);
});

test("a snapshot waits for the appends before it, and close for both", async (t) => {
  const { storage, direct, proxy } = await setUp(t);
  proxy.script.push((each) => each.answer(503, "Restarting"));
  const doc = { text: "at the call" };
  const calls = [storage.append("doc", entry(1)), storage.saveSnapshot("doc", 1, doc)];
  doc.text = "later";
  await storage.close();
  assert.deepEqual((await direct.load("doc"))?.snapshot, { text: "at the call" });
  await Promise.all(calls);
});

test("appends that are not awaited go together, and one that is refused spares those before", async (t) => {
  const { storage, proxy, stored } = await setUp(t);
  await storage.load("doc");
  const patches = [0];
  for (const seq of range(1, 500)) {
    patches[0] = seq;
    void storage.append("doc", { seq, clientId: "c", patches });
  }
  await storage.client.flush();
  assert.deepEqual([await stored(), proxy.seen.length], [range(1, 500), 3]);

  const entries = [entry(501), entry(502), { ...entry(503), clientId: "" }, entry(504), entry(2)];
  assert.deepEqual(await outcomes(entries.map((each) => storage.append("doc", each))), [
    "stored",
    "stored",
    "invalid_request",
    "seq_conflict",
    "stored",
  ]);
});

test("the memory of documents keeps those in use and forgets the rest", () => {
  const recent = new Recent<number>(10);
  recent.set("busy", -1);
  for (const at of range(1, 100)) {
    recent.set(String(at), at);
    assert.equal(recent.get("busy"), -1);
  }
  assert.equal(recent.get("95"), 95);
  assert.deepEqual(
    range(1, 80).filter((at) => recent.get(String(at))),
    [],
  );
});

test("an entry's agent and meta come back from every read", async (t) => {
  const { storage, client } = await setUp(t);
  const entries = [
    { ...entry(1), userId: "ann", agent: "helper", meta: { src: "a", m: [0] } },
    { ...entry(2), meta: false },
    entry(3),
  ];
  await Promise.all(entries.map((each) => storage.append("doc", each)));
  assert.deepEqual((await storage.load("doc"))?.entries, entries);
  assert.deepEqual((await storage.history("doc", 0, 3))?.entries, entries);
  const [listed] = await client.listEntries("doc").toArray();
  assert.deepEqual(listed, { ...entries[0], createdAt: listed.createdAt });
  for await (const event of client.events("doc")) {
    if (event.type !== "entry") continue;
    assert.deepEqual(event.entry, listed);
    break;
  }
  const large = { ...entry(4), meta: "x".repeat(5000) };
  await assert.rejects(storage.append("doc", large), { message: /meta/ });
});
