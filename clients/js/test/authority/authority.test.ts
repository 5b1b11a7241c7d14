// What the two authorities share, tried on CodeMirror's.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { LatestUpdates } from "../../src/authority/latest.ts";
import {
  CodeMirrorAuthority,
  type CodeMirrorAuthorityOptions,
} from "../../src/codemirror/index.ts";
import { backUp } from "../backup.ts";
import { openEditor } from "../codemirror/editor.ts";
import { entry, range, server, setUp } from "../fixture.ts";
import { type Exchange, problem, startProxy } from "../proxy.ts";
import { waitFor } from "../server.ts";
import { caller, closing, sendTo } from "./stage.ts";

/** `authority` goes through the proxy. `another` starts one more, which does not. */
async function scene(t: TestContext, options: Partial<CodeMirrorAuthorityOptions> = {}) {
  const parts = await setUp(t, [], { retryForMs: 0 });
  const reported: unknown[] = [];
  const start = (annals = parts.direct) =>
    closing(t, new CodeMirrorAuthority({ annals, onError: (it) => reported.push(it), ...options }));
  const authority = start(parts.client);
  return {
    ...parts,
    reported,
    authority,
    another: start,
    ann: caller(authority, { userId: "ann" }),
  };
}

/** An update that puts `text` after the `length` units that the document has. */
const typed = (length: number, text: string, clientID = "a") => ({
  clientID,
  changes: [...(length > 0 ? [length] : []), [0, text]],
});

const appended = (seq: number, insert = "x") => entry(seq, { at: seq - 1, insert });
const isAppend = ({ path }: Exchange) => path.endsWith("/batch");
const isStream = ({ path }: Exchange) => path.includes("/events");
const withoutEvents = (each: Exchange) => isStream(each) || each.forward();

test("an update is stored, under its sender, before any editor hears of it", async (t) => {
  const { authority, proxy, direct, ann } = await scene(t);
  const { revision } = await ann.load();
  proxy.otherwise = (each) => isAppend(each) || each.forward();
  const pulled = ann.pull(revision);
  const sender = { userId: 7, agent: "spell-check" };
  const pushed = caller(authority, sender).push(revision, typed(0, "Hi"), typed(2, "!"));
  const held = await waitFor("it is sent", () => proxy.seen.find(isAppend));
  assert.deepEqual(await Promise.race([pulled, pushed, ann.load()]), { revision, doc: [""] });
  await held.forward();
  assert.deepEqual(await pushed, { accepted: true });
  assert.deepEqual((await pulled).updates[0], typed(0, "Hi"));
  const stored = await direct.listEntries("doc").toArray();
  assert.deepEqual(
    stored.map(({ clientId, userId, agent }) => [clientId, userId, agent]),
    range(1, 2).map(() => ["a", "7", "spell-check"]),
  );
});

test("of two pushes at one revision, one is accepted, on one server or on two", async (t) => {
  const { ann, another, direct, proxy } = await scene(t);
  proxy.otherwise = withoutEvents;
  const { revision } = await ann.load();
  const bob = caller(another());
  const both = await Promise.all(["1", "2"].map((id) => bob.push(revision, typed(0, id, id))));
  assert.deepEqual(both, [{ accepted: true }, { accepted: false }]);
  assert.deepEqual(await ann.push(revision, typed(0, "3")), { accepted: false });
  const next = await ann.pull(revision);
  assert.deepEqual(next.updates, [typed(0, "1", "1")]);

  // Her editor moves to the server that has heard nothing of her last update.
  await bob.push(next.revision, typed(1, "3"));
  assert.deepEqual(await ann.push((await bob.load()).revision, typed(2, "4")), { accepted: true });
  assert.equal((await direct.state("doc")).state, "134");
});

test("an update whose reply is lost is stored once", async (t) => {
  const { authority, proxy, direct, reported } = await scene(t);
  proxy.otherwise = withoutEvents;
  const editor = await openEditor(t, sendTo(authority));
  await waitFor("the stream is asked for", () => proxy.seen.some(isStream));
  proxy.script.push((each) => each.loseReply());
  editor.change({ from: 0, insert: "a" });
  await waitFor("the push fails", () => editor.errors.length > 0);
  editor.change({ from: 1, insert: "b" });
  await waitFor("it is saved", editor.isSaved);
  assert.deepEqual([editor.text(), await direct.state("doc")], ["ab", { seq: 2, state: "ab" }]);
  assert.equal(editor.errors[0].message, "the document cannot be reached just now");
  assert.match(String(reported), new RegExp(new URL(proxy.url).host));
});

test("a long document opens without its log, and an editor far behind catches up in parts", async (t) => {
  const { ann, another, direct, proxy } = await scene(t);
  const { revision } = await caller(another()).load();
  await direct.append(
    "doc",
    range(1, 2500).map((seq) => appended(seq)),
  );
  const head = await ann.load();
  assert.deepEqual(head.doc, ["x".repeat(2500)]);
  const reads = proxy.seen.filter((each) => !isStream(each)).map(({ path }) => path.split("&")[0]);
  assert.deepEqual(reads, [
    `/v1/docs/doc/entries?after=${Number.MAX_SAFE_INTEGER}`,
    "/v1/docs/doc/state?seq=2500",
  ]);

  const parts = [];
  for (let at = revision; at !== head.revision; at = parts.at(-1).revision)
    parts.push(await ann.pull(at));
  assert.deepEqual(
    parts.map(({ updates }) => updates.length),
    [1000, 1000, 500],
  );
  const all = range(0, 2499).map((length) => typed(length, "x", "c"));
  assert.deepEqual(
    parts.flatMap(({ updates }) => updates),
    all,
  );

  await direct.prune("doc", 1);
  assert.equal((await ann.pull(revision)).error.code, "reload_required");
});

test("an editor sends a long backlog in several pushes", async (t) => {
  const { authority, direct } = await scene(t);
  const editor = await openEditor(t, sendTo(authority));
  for (const from of range(0, 1199)) editor.change({ from, insert: "x" });
  await waitFor("it is saved", editor.isSaved);
  assert.deepEqual(await direct.state("doc"), { seq: 1200, state: "x".repeat(1200) });
});

test("only the latest updates stay in memory", () => {
  const latest = new LatestUpdates<object>();
  for (const seq of range(1, 500)) latest.add(`${seq}`, [{ clientID: seq }]);
  assert.deepEqual([latest.after("300"), latest.after("301")?.length], [undefined, 200]);
  latest.add("long", [{ clientID: "x".repeat(2 ** 20) }]);
  assert.deepEqual([latest.after("500"), latest.after("long")?.length], [undefined, 1]);
  latest.add("short", [{ clientID: 1 }]);
  assert.equal(latest.after("long"), undefined);
});

test("an idle document leaves memory and ends its stream, and its editors go on", async (t) => {
  const { authority, ann, proxy } = await scene(t, { idleMs: 0, waitMs: 200 });
  const { revision } = await ann.load();
  const pulled = ann.pull(revision);
  assert.equal(authority.openDocuments, 1);
  assert.deepEqual(await pulled, { revision, updates: [] });
  await waitFor("it is closed", () => authority.openDocuments === 0);
  const stream = await waitFor("there was a stream", () => proxy.seen.find(isStream));
  await waitFor("the stream has ended", () => stream.response.destroyed);
  assert.deepEqual(await ann.push(revision, typed(0, "a")), { accepted: true });
});

test("after a failover, only the editors that have lost entries must load again", async (t) => {
  for (const stream of ["live", "held"]) {
    const { ann, direct, tenant, proxy } = await scene(t, {
      waitMs: stream === "held" ? 50 : 25_000,
    });
    if (stream === "held") proxy.otherwise = withoutEvents;
    await direct.createDoc("doc", "", { format: "text" });
    const rewind = await backUp(server, tenant);
    await direct.append("doc", appended(1, "n"));
    const failOver = await backUp(server, tenant);
    await rewind();
    const kept = (await ann.load()).revision;
    const pulled = ann.pull(kept);
    // Her server hears of the lost entry either by its stream, or by storing it.
    await (stream === "live"
      ? direct.append("doc", appended(1, "l"))
      : ann.push(kept, typed(0, "l")));
    await pulled;
    const lost = (await ann.load()).revision;
    await failOver();
    assert.equal((await ann.pull(lost)).error?.code, "reload_required", stream);
    assert.deepEqual(await ann.push(lost, typed(1, "!")), { accepted: false });
    assert.deepEqual((await ann.pull(kept)).updates, [typed(0, "n", "c")]);
  }
});

test("editors follow a redaction, with the edits that they have not saved yet", async (t) => {
  for (const stream of ["live", "held"]) {
    const { authority, direct, proxy, reported } = await scene(t, { waitMs: 50 });
    if (stream === "held") proxy.otherwise = withoutEvents;
    const editors = [
      await openEditor(t, sendTo(authority)),
      await openEditor(t, sendTo(authority)),
    ];
    const allShow = (text: string) =>
      waitFor(`all show ${text}`, () => editors.every((it) => it.isSaved() && it.text() === text));
    editors[0].change({ from: 0, insert: 'a "secret" and a past' });
    await allShow('a "secret" and a past');
    await direct.erase({ kind: "passage", id: "doc", text: '"secret"' });
    editors[1].change({ from: 0, insert: "1" });
    await allShow("1a  and a past");
    editors[0].change({ from: 10, to: 14 });
    await allShow("1a  and a ");
    await direct.erase({ kind: "passage", id: "doc", text: "past" });
    editors[0].change({ from: 0, insert: "2" });
    await allShow("21a  and a ");
    assert.equal((await direct.state("doc")).state, "21a  and a ");
    assert.deepEqual([...editors.flatMap(({ errors }) => errors), ...reported], []);
  }
});

test("an erased document stops its editors, and none of them writes into its successor", async (t) => {
  const { authority, ann, direct, reported } = await scene(t, { seed: () => "seed" });
  const editor = await openEditor(t, sendTo(authority));
  const { revision } = await ann.load();
  await direct.deleteDoc("doc");
  await waitFor("the editor is told", () => editor.errors.length > 0);
  assert.deepEqual(
    editor.errors.map(({ code, transient }) => [code, transient]),
    [["erased", false]],
  );
  assert.equal((await ann.load()).error.code, "erased");
  await direct.createDoc("doc", "seed", { format: "text" });
  assert.deepEqual(await ann.push(revision, typed(4, "!")), { accepted: false });
  assert.equal((await ann.pull(revision)).error.code, "reload_required");
  assert.deepEqual([(await direct.state("doc")).seq, reported], [0, []]);
});

test("a failure to read never passes for a new document", async (t) => {
  const { ann, proxy, direct, reported } = await scene(t, {
    seed: () => Promise.reject("no seed"),
  });
  proxy.script.push((each) => each.answer(404, "Not Found"));
  for (const _ of ["the proxy's 404", "the seed's failure"])
    assert.equal((await ann.load()).error.code, "unavailable");
  assert.deepEqual(
    reported.map((error) => Object(error).code ?? error),
    ["bad_reply", "no seed"],
  );
  assert.equal(await direct.load("doc"), null);
});

test("the editor that creates a document gets it, though another's read has just missed it", async (t) => {
  let release: ((text: string) => void) | undefined;
  const seed = () =>
    release
      ? "late"
      : new Promise<string>((done) => {
          release = done;
        });
  const { ann, another, proxy } = await scene(t, { seed });
  const first = ann.load();
  const finishSeed = await waitFor("the seed is asked for", () => release);
  proxy.script.push(() => {});
  const second = ann.load();
  const missed = await waitFor("the second read is under way", () => proxy.seen[1]);
  finishSeed("Hi");
  const created = () => proxy.seen.find(({ method }) => method === "PUT")?.response.writableEnded;
  await waitFor("the document is created", created);
  await caller(another()).load();
  missed.answer(404, problem(404, "doc_not_found"));
  assert.deepEqual((await first).doc, ["Hi"]);
  assert.deepEqual(await second, await first);
});

test("each tenant's documents go to that tenant", async (t) => {
  const tenants = { a: (await setUp(t, [])).direct, b: (await setUp(t, [])).direct };
  const annals = async (id: string) => tenants[id[0] as "a" | "b"];
  const authority = closing(t, new CodeMirrorAuthority({ annals }));
  for (const [name, tenant] of Object.entries(tenants)) {
    await caller(authority, {}, `${name}/doc`).load();
    assert.deepEqual(
      (await tenant.listDocs().toArray()).map(({ id }) => id),
      [`${name}/doc`],
    );
  }
});

test("bad messages, readers' pushes and other formats are refused", async (t) => {
  const { authority, ann, direct, reported } = await scene(t);
  const reader = caller(authority, { readOnly: true });
  assert.equal((await reader.load()).error.code, "doc_not_found");
  const { revision } = await ann.load();
  const push = (...updates: unknown[]) => ({ type: "push", revision, updates });
  for (const message of [
    undefined,
    { type: "steps" },
    { type: "pull", revision: 0 },
    push(),
    push(null),
    push(typed(0, "x", "")),
    push(typed(0, "x", "annals-restore")),
    push(...range(0, 1000).map((length) => typed(length, "x"))),
  ])
    assert.equal((await ann.send(message)).error?.code, "invalid_request", JSON.stringify(message));
  assert.equal((await caller(authority, {}, "..").load()).error.code, "invalid_request");
  assert.equal((await reader.push(revision, typed(0, "x"))).error.code, "forbidden");
  assert.equal((await ann.pull(revision.replace(".0.", ".9."))).error.code, "reload_required");
  assert.deepEqual(await reader.load(), { revision, doc: [""] });
  await direct.createDoc("tree", [], { format: "slate" });
  assert.equal((await caller(authority, {}, "tree").load()).error.code, "wrong_format");
  assert.deepEqual([reported, authority.openDocuments], [[], 1]);
  assert.throws(() => new CodeMirrorAuthority({} as never), /annals must be/);
  assert.throws(() => new CodeMirrorAuthority({ annals: direct, waitMs: 0 }), /waitMs/);
});

test("closing answers the pulls that wait", async (t) => {
  const { authority, ann, reported } = await scene(t);
  const pulled = ann.pull((await ann.load()).revision);
  await ann.load();
  authority.close();
  for (const reply of [await pulled, await ann.load()])
    assert.equal(reply.error.code, "unavailable");
  assert.deepEqual([reported, authority.openDocuments], [[], 0]);
});

test("over HTTP, an editor tries again after a server's failure, and stops at a refusal", async (t) => {
  const { authority, direct } = await scene(t);
  const app = await startProxy(t, server.url);
  const pushes = [
    (each: Exchange) => each.answer(502, "Bad Gateway"),
    (each: Exchange) => each.answer(200, { signIn: true }),
    undefined,
    (each: Exchange) => each.answer(403, problem(403, "forbidden")),
  ];
  app.otherwise = async (each) => {
    const message = JSON.parse(each.body.toString());
    const fault = message.type === "push" && pushes.shift();
    return fault ? fault(each) : each.answer(200, await authority.handle("doc", message));
  };
  const editor = await openEditor(t, app.url);
  editor.change({ from: 0, insert: "a" });
  await waitFor("it is saved", editor.isSaved);
  editor.change({ from: 1, insert: "b" });
  await waitFor("it is refused", () => editor.errors.length === 3);
  assert.deepEqual(
    editor.errors.map(({ code }) => code),
    ["unavailable", "unavailable", "forbidden"],
  );
  const pull = app.seen.findLast(({ body }) => body.includes("pull"));
  await waitFor("it has stopped pulling", () => pull?.response.destroyed);
  assert.deepEqual([editor.text(), (await direct.state("doc")).state], ["ab", "a"]);
});
