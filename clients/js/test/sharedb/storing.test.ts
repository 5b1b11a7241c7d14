import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { VersionCache } from "../../src/sharedb/cache.ts";
import { AnnalsDB, type AnnalsDBOptions, documentId } from "../../src/sharedb/index.ts";
import type { Version } from "../../src/sharedb/replay.ts";
import { overTheWire } from "../authority/stage.ts";
import { backUp } from "../backup.ts";
import { entry, range, server, setUp } from "../fixture.ts";
import { waitFor } from "../server.ts";
import { ID, startShareDb } from "./stage.ts";

/** `fresh` starts a server that has nothing in memory. */
async function scene(t: TestContext, options: Partial<AnnalsDBOptions> = {}) {
  const parts = await setUp(t, [], { retryForMs: 0 });
  const fresh = () => startShareDb(t, { annals: parts.client, ...options });
  return { ...parts, ...fresh(), fresh };
}

const LONG = "long ".repeat(2000);

const SCRIPTS = {
  "rich-text": {
    format: "delta",
    creates: [[{ insert: `${LONG}\n` }], { ops: [{ insert: { image: "a.png" } }] }, undefined],
    edits: [[{ insert: "😀", attributes: { bold: true } }], { ops: [{ insert: "b" }] }],
    fixup: [{ insert: LONG }],
  },
  json0: {
    format: "opaque",
    creates: [{ list: [LONG] }, { list: [], "\0": "\ud83d" }, { list: [null] }],
    edits: [[{ p: ["list", 0], li: 1 }], [{ p: ["list", 0], li: { a: LONG } }]],
    fixup: [{ p: ["list", 0], li: LONG }],
  },
};

for (const [type, { format, creates, edits, fixup }] of Object.entries(SCRIPTS)) {
  test(`operations and snapshots of ${type} come back exactly, with their metadata`, async (t) => {
    const { backend, open, committed, direct, fresh, snapshot } = await scene(t, {
      snapshotEvery: 3,
    });
    backend.use("apply", (request, next) => {
      Object.assign(request.op.m, { userId: request.agent.custom.userId, tags: ["é", 1.5] });
      if (Number(request.op.v) % 4 === 2) request.$fixup(fixup);
      next();
    });
    const ann = open("ann");
    for (const data of creates) {
      const steps = [
        () => ann.create(data, type),
        ...edits.map((op) => () => ann.submit(op)),
        ann.del,
      ];
      for (const step of steps) {
        await step();
        for (const read of [snapshot, fresh().snapshot])
          assert.deepEqual(overTheWire(await read()), committed.at(-1)?.snapshot);
      }
    }
    assert.equal(committed.length, 12);
    assert.deepEqual(
      await fresh().ops(),
      committed.map(({ op }) => op),
    );
    assert.equal((await direct.load(ID))?.format, format);
    for await (const { userId, meta } of direct.listEntries(ID)) {
      assert.equal(userId, "ann");
      assert.doesNotMatch(JSON.stringify(meta), /"ann"|long/);
    }
  });
}

test("no user's id is left in meta, so an erasure takes it out of the metadata", async (t) => {
  const { backend, open, direct, ops, snapshot, committed } = await scene(t);
  backend.use("commit", ({ op, snapshot, agent }, next) => {
    const { userId } = agent.custom;
    op.m.by = { id: userId };
    Object.assign(Object(snapshot).m, {
      owner: Object(snapshot).m.owner ?? userId,
      editors: [userId],
    });
    next();
  });
  await open("ann@example.com").create([{ insert: "\n" }]);
  const numbered = open(1);
  await numbered.fetch();
  for (const insert of "ab") await numbered.submit([{ insert }]);
  const stored = await direct.listEntries(ID).toArray();
  assert.deepEqual(
    stored.map(({ userId }) => userId),
    ["ann@example.com", "1", "1"],
  );
  assert.doesNotMatch(JSON.stringify(stored.map(({ meta }) => meta)), /ann@|"id":1|\[1\]/);
  assert.deepEqual(
    await ops(),
    committed.map(({ op }) => op),
  );
  const { m } = await snapshot();
  assert.deepEqual([m?.owner, m?.editors], ["ann@example.com", [1]]);

  await direct.erase({ kind: "user", id: "ann@example.com" });
  assert.deepEqual(
    (await ops()).map(({ m }) => m?.by),
    [{ id: null }, { id: 1 }, { id: 1 }],
  );
  assert.deepEqual((await snapshot()).m, { ...m, owner: null });
});

test("the user can come from anywhere in the connection, and a second one is refused", async (t) => {
  const { backend, open, direct } = await scene(t, {
    userId: ({ userId }) => userId && `user-${userId}`,
  });
  await open("ann").create({}, "json0");
  backend.use("submit", ({ op }, next) => {
    op.m.userId = "bob";
    next();
  });
  const [ann, nobody] = [open("ann"), open()];
  await Promise.all([ann.fetch(), nobody.fetch()]);
  await assert.rejects(ann.submit([{ p: ["a"], oi: 1 }]), /must be the connection's user/);
  await nobody.submit([{ p: ["b"], oi: 1 }]);
  const stored = await direct.listEntries(ID).toArray();
  assert.deepEqual(
    stored.map(({ userId }) => userId),
    ["user-ann", "bob"],
  );
});

test("a long document opens from its last snapshot, and an edit reads only what is new", async (t) => {
  const { open, direct, proxy, fresh, snapshot } = await scene(t, { snapshotEvery: 10 });
  const ann = open("ann");
  await ann.create({ n: 0 }, "json0");
  proxy.seen.length = 0;
  for (const _ of range(1, 30)) await ann.submit([{ p: ["n"], na: 1 }]);
  const reads = proxy.seen
    .filter(({ method }) => method === "GET")
    .map(({ path }) => path.split("&")[0]);
  assert.deepEqual(
    reads,
    range(0, 29).map((after) => `/v1/docs/docs%2Fessay/entries?after=${after}`),
  );
  const loaded = await direct.load(ID);
  assert.deepEqual(
    [loaded?.snapshotSeq, loaded?.snapshot, loaded?.entries.length],
    [30, { n: 29 }, 1],
  );

  const before = await snapshot();
  await direct.erase({ kind: "history", id: ID });
  assert.deepEqual(await fresh().snapshot(), before);
  await assert.rejects(fresh().ops(), { code: "history_pruned" });
});

test("a Quill document keeps its metadata behind other programs' entries, and opens when all are pruned", async (t) => {
  const { open, direct, fresh, snapshot } = await scene(t);
  await open("ann").create([{ insert: "\n" }]);
  const { m } = await snapshot();
  await direct.append(
    ID,
    range(2, 200).map((seq) => entry(seq, { ops: [{ insert: "x" }] })),
  );
  const { snapshotSeq, updatedAt = "" } = (await direct.load(ID)) ?? {};
  assert.equal(snapshotSeq, 200);
  assert.deepEqual((await fresh().snapshot()).m, { ...m, mtime: Date.parse(updatedAt) });

  await direct.prune(ID, 1);
  const bob = fresh().open("bob");
  await bob.fetch();
  await bob.submit([{ delete: 198 }]);
  assert.deepEqual((await snapshot()).data, { ops: [{ insert: "x\n" }] });
});

test("a delta document that the API created is a rich-text document", async (t) => {
  const { open, direct } = await scene(t);
  await direct.createDoc(ID, { ops: [{ insert: "Hi\n" }] }, { format: "delta" });
  await assert.rejects(open().create([{ insert: "\n" }]), { code: "ERR_DOC_ALREADY_CREATED" });
  const ann = open("ann");
  await ann.fetch();
  await ann.submit([{ retain: 2 }, { insert: "!" }]);
  assert.deepEqual(await direct.state(ID), { seq: 1, state: { ops: [{ insert: "Hi!\n" }] } });
});

test("what cannot be stored is refused, and the document stays as it was", async (t) => {
  const { backend, open, direct } = await scene(t);
  const ann = open("ann");
  await ann.create([{ insert: "Hi\n" }]);
  await assert.rejects(ann.submit([{ retain: 9 }, { insert: "!" }]), { code: "invalid_patch" });
  await assert.rejects(ann.submit({ insert: "!" }), /must be a Delta/);
  let note = LONG;
  backend.use("submit", ({ op }, next) => {
    op.m.note = note;
    next();
  });
  await assert.rejects(ann.submit([{ insert: "!" }]), { code: "too_large" });
  assert.deepEqual([ann.text(), (await direct.state(ID)).seq], ["Hi\n", 1]);
  note = "";
  await ann.del();
  await assert.rejects(ann.create({}, "json0"), /first created as rich-text/);

  await direct.createDoc("docs/text", "", { format: "text" });
  await assert.rejects(open("ann", "docs", "text").fetch(), /has the format text/);
  await direct.createDoc("docs/jodit", { tag: "p" }, { format: "opaque" });
  await assert.rejects(open("ann", "docs", "jodit").create({}, "json0"), /not ShareDB's/);
  await assert.rejects(open("ann", "docs", "\n").fetch(), { code: "invalid_request" });
  assert.throws(() => new AnnalsDB({ annals: direct, snapshotEvery: 0 }), /snapshotEvery/);
});

test("a document whose data is undefined stays so", async (t) => {
  const { open, fresh } = await scene(t, { snapshotEvery: 1 });
  const ann = open("ann");
  await ann.create(undefined, "json1");
  for (const [op, data] of [
    [[{ i: null }], null],
    [[{ r: true }], undefined],
    [[{ i: "" }], ""],
  ]) {
    await ann.submit(op);
    assert.equal((await fresh().snapshot()).data, data);
  }
});

test("after a failover, a server reads what is stored, not what it remembers", async (t) => {
  const { open, direct, tenant, snapshot } = await scene(t);
  await open("ann").create([{ insert: "\n" }]);
  const rewind = await backUp(server, tenant);
  await direct.append(ID, entry(2, { ops: [{ insert: "kept" }] }));
  const failOver = await backUp(server, tenant);
  await rewind();
  await direct.append(ID, entry(2, { ops: [{ insert: "lost" }] }));
  assert.deepEqual((await snapshot()).data, { ops: [{ insert: "lost\n" }] });
  await failOver();
  assert.deepEqual((await snapshot()).data, { ops: [{ insert: "kept\n" }] });
});

test("an opaque document can be created again as rich-text", async (t) => {
  const { open, fresh } = await scene(t);
  const ann = open("ann");
  await ann.create({}, "json0");
  await ann.del();
  await ann.create([{ insert: "\n" }]);
  await ann.submit([{ insert: "Hi" }]);
  assert.deepEqual((await fresh().snapshot()).data, { ops: [{ insert: "Hi\n" }] });
});

test("a connection cannot pass its edit off as a restore", async (t) => {
  const { open, direct, ops } = await scene(t);
  const ann = open("ann");
  await ann.create([{ insert: "\n" }]);
  const op = { ops: [{ insert: "x" }], restoredFrom: 0 };
  Object(ann.doc.connection).send({
    a: "op",
    c: "docs",
    d: "essay",
    v: 1,
    src: "annals-restore",
    seq: 9,
    op,
  });
  const { clientId, patches } = await waitFor(
    "it is stored",
    async () => (await direct.load(ID))?.entries[1],
  );
  assert.deepEqual([clientId, patches], ["sharedb", [{ ops: op.ops }]]);
  const [{ src, op: read }] = await ops(1);
  assert.deepEqual([src, read], ["annals-restore", op]);
});

test("each collection and id has a document of its own, in its own tenant", async (t) => {
  const tenants = { a: (await setUp(t, [])).direct, b: (await setUp(t, [])).direct };
  const { open } = startShareDb(t, { annals: async (id) => tenants[id[0] as "a" | "b"] });
  for (const [collection, id] of [
    ["a/b", "c"],
    ["a", "b/c"],
    ["a%2Fb", "c"],
    ["b", "c"],
  ]) {
    await open("ann", collection, id).create({}, "json0");
    assert.ok(await tenants[collection[0] as "a" | "b"].load(documentId(collection, id)));
  }
  assert.equal((await tenants.a.listDocs().toArray()).length, 3);
});

test("the versions in memory stay within their size", () => {
  const cache = new VersionCache(100_000);
  const version = (length: number) => ({ json: "x".repeat(length) }) as Version;
  for (const id of "abac") cache.set(id, version(40_000));
  cache.set("d", version(100_000));
  assert.deepEqual(
    [..."abcd"].filter((id) => cache.get(id)),
    ["a", "c"],
  );
});
