import assert from "node:assert/strict";
import { test } from "node:test";
import { AnnalsClient, type DocEvent } from "../src/index.ts";
import { entry, server, setUp } from "./fixture.ts";

/** The next `count` events in short: an entry is its first patch, and any other its type. */
async function take(events: AsyncGenerator<DocEvent, void>, count: number): Promise<unknown[]> {
  const taken = [];
  while (taken.length < count) {
    const { value } = await events.next();
    taken.push(value?.type === "entry" ? value.entry.patches[0] : (value?.type ?? "end"));
  }
  return taken;
}

test("entries, comments and the erasure arrive in order", async (t) => {
  const { client, direct } = await setUp(t);
  const long = "😀\u2028\n".repeat(50_000);
  await direct.append("doc", [entry(1), entry(2)]);
  const events = client.events("doc", { after: 1 });
  assert.deepEqual(await take(events, 2), ["open", 2]);
  await direct.append("doc", entry(3, long));
  assert.deepEqual(await take(events, 1), [long]);
  await direct.saveComment("doc", "t", { createdAt: 1 });
  assert.deepEqual((await events.next()).value, {
    type: "comment",
    id: "t",
    thread: { createdAt: 1 },
  });
  await direct.deleteDoc("doc");
  assert.deepEqual(await take(events, 2), ["erased", "end"]);
});

test("after a kill -9 of the server, no entry is skipped or repeated", async (t) => {
  const { tenant, direct } = await setUp(t);
  const client = new AnnalsClient(tenant);
  await direct.append("doc", entry(1));
  const events = client.events("doc");
  assert.deepEqual(await take(events, 2), ["open", 1]);
  const rest = take(events, 2);
  await server.restart();
  await direct.append("doc", entry(2));
  assert.deepEqual(await rest, ["open", 2]);
  const end = take(events, 1);
  await client.close();
  assert.deepEqual(await end, ["end"]);
});

test("a reader that was away does not go on in a successor", async (t) => {
  const { client, direct, proxy } = await setUp(t);
  const events = client.events("doc");
  assert.deepEqual(await take(events, 1), ["open"]);
  proxy.seen.at(-1)?.response.destroy();
  await direct.deleteDoc("doc");
  await direct.createDoc("doc", null);
  await direct.append("doc", entry(1));
  assert.deepEqual(await take(events, 2), ["erased", "end"]);
});

test("what cannot be resumed throws", async (t) => {
  const { client, direct, proxy } = await setUp(t, ["doc"], { retryForMs: 0 });
  await assert.rejects(client.events("unknown").next(), { code: "doc_not_found" });
  await assert.rejects(client.events("doc", { after: 5 }).next(), {
    code: "seq_conflict",
    headSeq: 0,
  });
  const uid = (await direct.load("doc"))?.uid;
  proxy.otherwise = (each) => each.answer(502, "Bad gateway");
  await assert.rejects(client.events("doc", { uid }).next(), { status: 502 });
});

test("leaving the loop or aborting closes the connection", async (t) => {
  const { client, proxy } = await setUp(t);
  const hungUp = () => new Promise((resolve) => proxy.seen.at(-1)?.response.once("close", resolve));
  let closed: Promise<unknown> | undefined;
  for await (const _ of client.events("doc")) {
    closed = hungUp();
    break;
  }
  await closed;

  const controller = new AbortController();
  const events = client.events("doc", { signal: controller.signal });
  await events.next();
  closed = hungUp();
  const next = events.next();
  controller.abort(new Error("enough"));
  await assert.rejects(next, /enough/);
  await closed;
});
