import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { promisify } from "node:util";
import ShareDB from "sharedb";
import { checkBlame, LETTERS, overTheWire, typeThroughACrash, USERS } from "../authority/stage.ts";
import { entry, setUp } from "../fixture.ts";
import { random } from "../hocuspocus/random.ts";
import type { Exchange } from "../proxy.ts";
import { waitFor } from "../server.ts";
import { ID, startShareDb } from "./stage.ts";

const isStream = ({ path }: Exchange) => path.includes("/events");

/** Ann has created the document, and is subscribed to it. */
async function scene(t: TestContext) {
  const parts = await setUp(t, [], { retryForMs: 0 });
  const node = startShareDb(t, { annals: parts.client });
  const ann = node.open("ann");
  await ann.create([{ insert: "\n" }]);
  await ann.subscribe();
  return { ...parts, ...node, ann };
}

test("a subscriber gets each operation once, from this server or from elsewhere", async (t) => {
  const { backend, open, ann, direct } = await scene(t);
  const sent: unknown[] = [];
  backend.on("send", (agent, message) => {
    if (agent.custom.userId === "ann" && Object(message).op) sent.push(Object(message).v);
  });
  const bob = open("bob");
  await bob.fetch();
  await bob.submit([{ insert: "b" }]);
  const patches = [{ ops: [{ insert: "x" }] }, { ops: [{ retain: 1 }, { insert: "y" }] }];
  await direct.append(ID, [
    { ...entry(3), patches },
    { ...entry(4), patches: [] },
  ]);
  await waitFor("she has all", () => ann.doc.version === 4);
  assert.deepEqual([ann.text(), sent], ["xyb\n", [1, 2, 3]]);
});

test("an edit that was made before a restore arrived is transformed by it", async (t) => {
  const { open, ann, direct } = await scene(t);
  await ann.submit([{ insert: "one " }]);
  await ann.submit([{ insert: "zero " }]);
  const bob = open("bob");
  await bob.fetch();
  await direct.restore(ID, 2);
  await bob.submit([{ retain: 9 }, { insert: "two" }]);
  await waitFor("she has both", () => ann.text() === "one two\n");
  assert.equal(bob.text(), ann.text());
});

test("editors follow a redaction, and no later reader gets the passage", async (t) => {
  const { open, ann, direct } = await scene(t);
  await ann.submit([{ insert: "a secret" }]);
  await direct.erase({ kind: "passage", id: ID, text: "secret" });
  await waitFor("she has lost it", () => ann.text() === "a \n");
  await ann.submit([{ insert: "!" }]);
  const bob = open("bob");
  await bob.fetch();
  assert.deepEqual(
    [bob.text(), (await direct.search({ text: "secret", history: true })).items],
    ["!a \n", []],
  );
});

test("a restore brings a deleted document back", async (t) => {
  const { ann, direct, ops } = await scene(t);
  await ann.submit([{ insert: "Hi" }]);
  await ann.del();
  await direct.restore(ID, 2);
  await waitFor("she has it again", () => ann.text() === "Hi\n");
  assert.deepEqual(
    (await ops()).map((op) => "create" in op),
    [true, false, false, true],
  );
  await ann.submit([{ insert: "!" }]);
  assert.deepEqual((await direct.state(ID)).state, { ops: [{ insert: "!Hi\n" }] });
});

test("a subscriber hears of a document that another server creates later", async (t) => {
  const { open, direct } = await scene(t);
  const waiting = open("ann", "a.b", "c.d");
  await waiting.subscribe();
  const bob = startShareDb(t, { annals: direct }).open("bob", "a.b", "c.d");
  await bob.create({ n: 1 }, "json0");
  await bob.submit([{ p: ["n"], na: 1 }]);
  await waitFor("she has it", () => waiting.doc.data?.n === 2);
});

test("an erased document is deleted for its subscribers, and cannot be created again", async (t) => {
  const { ann, open, direct, reported } = await scene(t);
  await direct.deleteDoc(ID);
  await waitFor("she is told", () => ann.doc.type === null);
  await assert.rejects(open("bob").create([{ insert: "\n" }]), { code: "doc_not_found" });
  assert.deepEqual([await direct.load(ID), reported], [null, []]);
});

test("a client that reconnects keeps its other documents, if one was erased and one pruned", async (t) => {
  const { backend, direct } = await scene(t);
  const connection = backend.connect();
  const docs = ["erased", "pruned", "whole"].map((id) => connection.get("docs", id));
  for (const doc of docs) {
    await promisify(doc.subscribe.bind(doc))();
    await new Promise((done) => doc.create([{ insert: "\n" }], "rich-text" as never, done));
  }
  connection.close();
  await direct.deleteDoc("docs/erased");
  for (const id of ["docs/pruned", "docs/whole"])
    await direct.append(id, entry(2, { ops: [{ insert: "x" }] }));
  await direct.erase({ kind: "history", id: "docs/pruned" });
  backend.connect(connection);
  await waitFor("it has caught up", () => docs[0].type === null && docs[2].version === 2);
  await direct.append("docs/whole", entry(3, { ops: [{ insert: "y" }] }));
  await waitFor("it still follows", () => docs[2].version === 3);
  await assert.rejects(promisify(docs[1].fetch.bind(docs[1]))(), { code: "history_pruned" });
});

test("a document has one stream, which ends with its last subscriber", async (t) => {
  const { ann, open, proxy, direct } = await scene(t);
  const bob = open("bob");
  await bob.subscribe();
  await promisify(ann.doc.unsubscribe.bind(ann.doc))();
  await direct.append(ID, entry(2, { ops: [{ insert: "x" }] }));
  await waitFor("he has it", () => bob.text() === "x\n");
  bob.doc.connection.close();
  const streams = proxy.seen.filter(isStream);
  assert.equal(streams.length, 1);
  await waitFor("the stream has ended", () => streams[0].response.destroyed);
});

test("an operation whose reply is lost is stored once, and a close ends the wait for Annals", async (t) => {
  const { ann, proxy, direct, reported, db } = await scene(t);
  const isAppend = ({ path }: Exchange) => path.endsWith("/batch");
  let losses = 2;
  proxy.otherwise = (each) => (isAppend(each) && losses-- > 0 ? each.loseReply() : each.forward());
  await ann.submit([{ insert: "a" }]);
  assert.deepEqual(await direct.state(ID), { seq: 2, state: { ops: [{ insert: "a\n" }] } });

  proxy.otherwise = (each) => (isAppend(each) ? each.answer(503, "Down") : each.forward());
  const refused = assert.rejects(ann.submit([{ insert: "b" }]), { code: "bad_reply" });
  await waitFor("it waits", () => reported.length === 2);
  await promisify(db.close.bind(db))();
  await refused;
});

test("presence passes between servers through the pub/sub that they are given", async (t) => {
  const { direct } = await setUp(t, []);
  const { pubsub } = new ShareDB();
  const [ann, bob] = USERS.map((user) => {
    const { connection } = startShareDb(t, { annals: direct, pubsub }).open(user).doc;
    return connection.getPresence("room");
  });
  await promisify(bob.subscribe.bind(bob))();
  ann.create("ann").submit({ at: 3 });
  assert.deepEqual(await waitFor("he sees her", () => bob.remotePresences.ann), { at: 3 });
});

test("two clients on two servers converge through a crash, and get a revert and a restore", async (t) => {
  const { direct, client } = await setUp(t, [], { retryForMs: 0 });
  const nodes = [direct, client].map((annals) => startShareDb(t, { annals }));
  const editors = nodes.map(({ open }, at) => open(USERS[at]));
  await editors[0].create([{ insert: "\n" }]);
  await Promise.all(editors.map(({ subscribe }) => subscribe()));
  const pick = random(4);
  const typed = { ann: 0, bob: 0 };
  await typeThroughACrash(direct, ID, () => {
    for (const [at, user] of USERS.entries()) {
      const [{ doc, text }, [kept, ...others]] = [editors[at], LETTERS[user]];
      const characters = [...(text() ?? "")];
      const place = pick(characters.length);
      const retain = characters.slice(0, place).join("").length;
      const insert = kept + [...others, "\n"][pick(others.length + 1)];
      const { length } = characters[place];
      // Nobody deletes a user's first letter, so counting it shows an edit that is lost or doubled.
      const isKept = /[aU\n]/.test(characters[place]);
      const next = isKept ? { retain: length, attributes: { bold: true } } : { delete: length };
      doc.submitOp([...(retain > 0 ? [{ retain }] : []), { insert }, next]);
      typed[user]++;
    }
  });
  const allShow = async () => {
    await waitFor("all is saved", () => editors.every(({ doc }) => !doc.hasWritePending()));
    const { seq, state } = await direct.state(ID);
    await waitFor("they have it", () => editors.every(({ doc }) => doc.version === seq));
    for (const { doc, errors } of editors)
      assert.deepEqual([overTheWire(doc.data), errors], [state, []]);
    return { seq, state };
  };
  const { seq, state } = await allShow();
  const text = await checkBlame(direct, ID);
  assert.equal(`${text}\n`, editors[0].text());
  assert.deepEqual({ ann: text.split("a").length - 1, bob: text.split("U").length - 1 }, typed);
  assert.ok(nodes[1].reported.length > 0);

  await direct.revert(ID, { userId: "bob" });
  assert.doesNotMatch(JSON.stringify((await allShow()).state), /U/);
  await direct.restore(ID, seq);
  assert.deepEqual((await allShow()).state, state);
});

test("a subscriber hears that it has missed a redaction whose entry is already erased", async (t) => {
  const { ann, direct, proxy } = await scene(t);
  await ann.submit([{ insert: "a secret" }]);
  proxy.otherwise = (each) => each.response.destroy();
  for (const each of proxy.seen.filter(isStream)) each.response.destroy();
  await direct.erase({ kind: "passage", id: ID, text: "secret" });
  await direct.erase({ kind: "history", id: ID });
  proxy.otherwise = (each) => each.forward();
  await waitFor("she is told", () => ann.errors.length > 0);
  assert.equal(Object(ann.errors[0]).code, "history_pruned");
});

test("a redaction spares the type's name", async (t) => {
  const { ann, direct, open } = await scene(t);
  await ann.submit([{ insert: "Ask Rich" }]);
  await direct.erase({ kind: "passage", id: ID, text: "Rich" });
  const [created] = await direct.listEntries(ID).toArray();
  assert.match(Object(created.meta).op.create.type, /rich-text/);
  const bob = open("bob");
  await bob.fetch();
  assert.equal(bob.text(), "Ask \n");
});

test("json0 refuses a redaction, and opens after its history is erased instead", async (t) => {
  const { direct } = await setUp(t, []);
  const { db, open } = startShareDb(t, { annals: direct });
  const ann = open("ann");
  await ann.create({ body: "a hunter2" }, "json0");
  await ann.submit([{ p: ["body", 2], sd: "hunter2" }]);
  const passage = { kind: "passage", id: ID, text: "hunter2" } as const;
  await assert.rejects(direct.erase(passage), { code: "invalid_request", message: /ShareDB/ });
  await db.saveSnapshot("docs", "essay");
  await direct.erase({ kind: "history", id: ID });
  await assert.rejects(direct.erase(passage), { code: "not_found" });
  await ann.submit([{ p: ["body", 2], si: "cat" }]);
  const bob = startShareDb(t, { annals: direct }).open("bob");
  await bob.fetch();
  assert.deepEqual(bob.doc.data, { body: "a cat" });
});
