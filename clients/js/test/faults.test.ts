import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { parseRetryAfter } from "../src/http/retry.ts";
import { AnnalsClient } from "../src/index.ts";
import { entry, outcomes, server, setUp } from "./fixture.ts";
import { type Handler, problem } from "./proxy.ts";
import { waitFor } from "./server.ts";

const unnumbered = { clientId: "c", patches: ["unnumbered"] };

test("after a lost reply, only appends with a seq are sent again", async (t) => {
  const { client, proxy, stored } = await setUp(t, ["a", "b"]);
  proxy.script.push((each) => each.loseReply());
  const numbered = client.append("a", entry(1));
  await assert.rejects(client.append("b", unnumbered), {
    code: "connection_failed",
    uncertain: true,
  });
  assert.equal(await numbered, 1);
  assert.deepEqual([await stored("a"), await stored("b")], [[1], ["unnumbered"]]);
});

test("after a lost reply, only idempotent calls are repeated", async (t) => {
  const { client, direct, proxy } = await setUp(t, []);
  await direct.createDoc("doc", "", { format: "text" });
  const thread = { createdAt: 1 };
  const { etag } = await direct.saveComment("doc", "t", thread);
  const calls: [string, () => Promise<unknown>][] = [
    ["stored", () => client.load("doc")],
    ["stored", () => client.createDoc("new", 1)],
    ["stored", () => client.saveComment("doc", "u", thread)],
    [
      "connection_failed",
      () => client.saveComment("doc", "t", { createdAt: 2 }, { ifMatch: etag }),
    ],
    ["connection_failed", () => client.createKey({ name: "k", scopes: ["read"] })],
    ["connection_failed", () => client.placeHold({ kind: "tenant", reason: "A dispute" })],
  ];
  for (const [expected, call] of calls) {
    proxy.script.push((each) => each.loseReply());
    assert.deepEqual(await outcomes([call()]), [expected], String(call));
  }
  assert.equal((await direct.listHolds().toArray()).length, 1);
});

test("what never left is sent again, even with no seq", async (t) => {
  const { tenant, stored } = await setUp(t);
  const [patient, hasty] = [30_000, 0].map(
    (retryForMs) => new AnnalsClient({ ...tenant, retryForMs }),
  );
  await server.kill();
  const call = patient.append("doc", unnumbered);
  await assert.rejects(hasty.append("doc", unnumbered), {
    code: "connection_failed",
    uncertain: false,
    transient: true,
  });
  await server.restart();
  await call;
  assert.deepEqual(await stored(), ["unnumbered"]);
});

test("a retry waits for Retry-After", async (t) => {
  const { client, proxy } = await setUp(t);
  const limit: Handler = (each) =>
    each.answer(429, problem(429, "rate_limited"), { "retry-after": "1" });
  proxy.script.push(limit, limit);
  const start = performance.now();
  const calls = [client.append("doc", unnumbered), client.load("doc")];
  for (const end of await Promise.all(calls.map((call) => call.then(() => performance.now())))) {
    assert.ok(end - start >= 1000);
  }
  assert.equal(proxy.seen.length, 4);
  assert.ok(Number(parseRetryAfter(new Date(Date.now() + 60_000).toUTCString())) > 50_000);
});

test("a Retry-After past the time for retries ends the call at once", async (t) => {
  const { client, proxy } = await setUp(t);
  proxy.otherwise = (each) =>
    each.answer(503, problem(503, "unavailable"), { "retry-after": "600" });
  const expected = { code: "unavailable", retryAfterMs: 600_000 };
  await assert.rejects(client.load("doc"), expected);
  await assert.rejects(client.append("doc", entry(1)), expected);
  assert.equal(proxy.seen.length, 2);
});

test("an append that is refused for now takes those behind it along", async (t) => {
  const { client, proxy, stored } = await setUp(t);
  const results = [{ error: problem(503, "unavailable") }, { error: problem(409, "seq_conflict") }];
  proxy.script.push((each) => each.answer(200, { results }));
  await Promise.all([client.append("doc", entry(1)), client.append("doc", entry(2))]);
  assert.deepEqual(await stored(), [1, 2]);
});

test("a failure stays uncertain if any attempt may have been stored", async (t) => {
  const { client, proxy } = await setUp(t);
  for (const call of [() => client.append("doc", entry(1)), () => client.createDoc("new", 1)]) {
    proxy.script.push(
      (each) => each.loseReply(),
      (each) => each.answer(401, problem(401, "unauthenticated")),
    );
    await assert.rejects(call(), { code: "unauthenticated", uncertain: true });
  }
});

test("only doc_not_found is null, and only Annals' answer is an acknowledgement", async (t) => {
  const { storage, proxy } = await setUp(t, [], { retryForMs: 0 });
  assert.equal(await storage.load("doc"), null);
  const replies: [string, number, string | object][] = [
    ["bad_reply", 404, "Not found"],
    ["bad_reply", 404, { message: "no route" }],
    ["bad_reply", 200, "Sign in"],
    ["bad_reply", 200, { ok: true }],
    ["bad_reply", 302, ""],
    ["bad_reply", 502, "Bad gateway"],
    ["not_found", 404, problem(404, "not_found")],
    ["internal", 500, problem(500, "internal")],
  ];
  for (const [code, status, body] of replies) {
    proxy.otherwise = (each) => each.answer(status, body);
    const calls = [
      storage.load("doc"),
      storage.history("doc", 0, 1),
      storage.append("doc", entry(1)),
    ];
    assert.deepEqual(await outcomes(calls), [code, code, code], JSON.stringify(body));
  }
});

test("a silent server is a timeout, and a signal ends the wait sooner", async (t) => {
  const { client, proxy } = await setUp(t, ["doc"], { timeoutMs: 100, retryForMs: 0 });
  proxy.otherwise = () => {};
  const controller = new AbortController();
  const aborted = assert.rejects(client.load("doc", controller), /enough/);
  await waitFor("the request has arrived", () => proxy.seen.length === 1);
  controller.abort(new Error("enough"));
  await aborted;
  await assert.rejects(client.append("doc", entry(1)), { code: "timeout", uncertain: true });
});

test("it works behind a proxy that compresses and adds a path", async (t) => {
  const { tenant, proxy } = await setUp(t);
  proxy.otherwise = (each) =>
    each.forward({ gzip: true, path: each.path.replace(/^\/annals/, "") });
  const client = new AnnalsClient({ url: `${proxy.url}/annals/`, apiKey: `${tenant.apiKey}\n` });
  assert.equal(await client.append("doc", entry(1, "é")), 1);
  assert.equal(await client.load("unknown"), null);
  await client.saveSnapshot("doc", 1, "é");
  assert.match(await text(client.exportDoc("doc")), /"é"/);
  assert.ok(proxy.seen.every(({ path }) => path.startsWith("/annals/v1/")));
});

test("a download that is cut short throws", async (t) => {
  const { client, proxy } = await setUp(t);
  proxy.script.push(({ response }) => {
    response
      .writeHead(200, { "content-type": "application/x-ndjson" })
      .write("{}\n", () => response.destroy());
  });
  await assert.rejects(text(client.exportAll()), { code: "connection_failed" });
});

test("ids that a URL would change are refused before any request", async (t) => {
  const { storage, client, proxy } = await setUp(t);
  for (const id of ["", ".", "..", "a\ud800", "a\n", "é".repeat(257), undefined as never]) {
    const calls = [
      storage.load(id),
      storage.append(id, entry(1)),
      storage.deleteDoc(id),
      storage.deleteComment("doc", id),
      storage.saveComment("doc", { id, createdAt: 1 }),
      client.deleteVersion("doc", id),
      client.events(id).next(),
    ];
    assert.deepEqual(new Set(await outcomes(calls)), new Set(["invalid_request"]), id);
  }
  await assert.rejects(client.listDocs({ prefix: "\ud800" }).toArray(), /prefix must not/);
  assert.equal(proxy.seen.length, 0);
});

test("bad options are refused by name", () => {
  const good = { url: server.url, apiKey: "key" };
  for (const bad of [
    { url: "localhost" },
    { url: undefined },
    { apiKey: undefined },
    { apiKey: "a\nb" },
    { timeoutMs: -1 },
    { retryForMs: Number.NaN },
  ]) {
    assert.throws(
      () => new AnnalsClient({ ...good, ...bad } as never),
      new RegExp(`${Object.keys(bad)} must`),
    );
  }
});
