import assert from "node:assert/strict";
import { test } from "node:test";
import { AnnalsClient, SeqConflictError } from "../src/index.ts";
import { entry, outcomes, range, server, setUp } from "./fixture.ts";
import { docIdsOf, type Exchange } from "./proxy.ts";
import { waitFor } from "./server.ts";

test("appends made together share a request, in call order", async (t) => {
  const { client, proxy, stored } = await setUp(t, ["a", "b"]);
  const heads = await Promise.all(
    range(1, 50).flatMap((seq) => ["a", "b"].map((id) => client.append(id, entry(seq)))),
  );
  assert.deepEqual(
    heads,
    range(1, 50).flatMap((seq) => [seq, seq]),
  );
  assert.deepEqual([await stored("a"), await stored("b")], [range(1, 50), range(1, 50)]);
  assert.equal(proxy.seen.length, 1);
});

test("a few batches are in flight at once, and no two hold one document", async (t) => {
  const ids = range(1, 200).map(String);
  const { client, proxy, stored } = await setUp(t, ids);
  const held: Exchange[] = [];
  proxy.otherwise = (exchange) => held.push(exchange);
  const calls = ids.map((id) => client.append(id, entry(1)));
  await waitFor("four batches are in flight", () => held.length === 4);
  calls.push(...ids.map((id) => client.append(id, entry(2))));
  assert.deepEqual(held.flatMap(docIdsOf).sort(), ids.toSorted());

  // Only the documents of the batch that is answered go on.
  proxy.otherwise = (exchange) => exchange.forward();
  const first = docIdsOf(held[0]);
  await held[0].forward();
  await Promise.all(first.map((id) => client.flush(id)));
  assert.deepEqual(proxy.seen.slice(4).flatMap(docIdsOf), first);
  for (const exchange of held.slice(1)) await exchange.forward();
  await Promise.all(calls);
  assert.deepEqual(await stored("200"), [1, 2]);
});

test("a bad entry fails alone", async (t) => {
  const { client, stored } = await setUp(t);
  const circle: unknown[] = [];
  circle.push(circle);
  const deep = range(1, 600).reduce<unknown>((inner) => [inner], 0);
  const calls: [string, Promise<unknown>][] = [
    ["stored", client.append("doc", entry(1))],
    ["seq_conflict", client.append("doc", entry(9))],
    ["doc_not_found", client.append("unknown", entry(1))],
    ["invalid_request", client.append("..", entry(1))],
    ["invalid_request", client.append("doc", entry(2, 1n))],
    ["invalid_request", client.append("doc", entry(2, circle))],
    ["invalid_request", client.append("doc", entry(1.5))],
    ["invalid_request", client.append("doc", null as never)],
    ["invalid_request", client.append("doc", { ...entry(2), userId: "\ud800" })],
    ["too_large", client.append("doc", entry(2, deep))],
    ["too_large", client.append("doc", entry(2, "x".repeat(2 ** 24)))],
    ["too_large", client.append("doc", entry(2, "€".repeat(23 * 2 ** 20)))],
    [
      "too_large",
      client.append(
        "doc",
        range(2, 10_002).map((seq) => entry(seq)),
      ),
    ],
    ["stored", client.append("doc", entry(2))],
  ];
  assert.deepEqual(
    await outcomes(calls.map(([, call]) => call)),
    calls.map(([code]) => code),
  );
  assert.deepEqual(await stored(), [1, 2]);
  await assert.rejects(
    calls[1][1],
    (error) => error instanceof SeqConflictError && error.headSeq === 1,
  );
});

test("a batch stays within the server's limit on entries", async (t) => {
  const { client, proxy } = await setUp(t);
  const run = (first: number) =>
    client.append(
      "doc",
      range(first, first + 3999).map((seq) => entry(seq)),
    );
  assert.deepEqual(await Promise.all([run(1), run(4001), run(8001)]), [4000, 8000, 12_000]);
  assert.deepEqual(
    proxy.seen.map((exchange) => docIdsOf(exchange).length),
    [2, 1],
  );
});

test("past a proxy's limit on size, only the append that is too large fails", async (t) => {
  const { client, proxy, stored } = await setUp(t, ["doc", "big"]);
  proxy.otherwise = (each) =>
    each.body.length > 500 ? each.answer(413, "Too large") : each.forward();
  const big = client.append("big", entry(1, "x".repeat(500)));
  const calls = range(1, 20).map((seq) => client.append("doc", entry(seq)));
  await assert.rejects(big, { code: "too_large", status: 413, uncertain: false });
  await Promise.all(calls);
  assert.deepEqual(await stored(), range(1, 20));
});

test("an entry is stored as it was at the call", async (t) => {
  const { client, stored } = await setUp(t);
  const patch = { text: "before" };
  const call = client.append("doc", entry(1, patch));
  patch.text = "after";
  await call;
  assert.deepEqual(await stored(), [{ text: "before" }]);
});

test("an append that is aborted while it waits is never sent", async (t) => {
  const { client, stored } = await setUp(t);
  const controller = new AbortController();
  const warnings = t.mock.method(process, "emitWarning");
  const unnumbered = (patch: string) => ({ clientId: "c", patches: [patch] });
  const aborted = range(1, 20).map(() => client.append("doc", unnumbered("aborted"), controller));
  const kept = client.append("doc", unnumbered("kept"));
  controller.abort(new Error("no longer wanted"));
  await Promise.all(aborted.map((call) => assert.rejects(call, /no longer wanted/)));
  await kept;
  assert.deepEqual(await stored(), ["kept"]);
  assert.equal(warnings.mock.callCount(), 0);
});

test("close waits for every append, also behind one that was aborted", async (t) => {
  const { client, proxy, stored } = await setUp(t);
  proxy.script.push((each) => each.answer(503, "Restarting"));
  const calls = range(1, 3).map((seq) => client.append("doc", entry(seq)));
  await assert.rejects(
    Promise.all([client.append("doc", entry(4), { signal: AbortSignal.abort() }), client.close()]),
  );
  await client.close();
  assert.deepEqual(await stored(), [1, 2, 3]);
  await Promise.all(calls);
  assert.deepEqual(await outcomes([client.append("doc", entry(4)), client.load("doc")]), [
    "closed",
    "closed",
  ]);
});

test("a close that is aborted rejects what is under way", async (t) => {
  const { client, proxy } = await setUp(t, ["doc"], { retryForMs: Infinity });
  proxy.otherwise = () => {};
  const calls = [client.append("doc", entry(1)), client.load("doc")];
  await waitFor("both have arrived", () => proxy.seen.length === 2);
  const ends = outcomes([...calls, client.append("doc", entry(2))]);
  await assert.rejects(client.close({ signal: AbortSignal.abort() }), { name: "AbortError" });
  assert.deepEqual(await ends, ["closed", "closed", "closed"]);
});

test("writers go on through a kill -9 of the server, and each entry is stored once", async (t) => {
  const ids = range(1, 20).map(String);
  const { tenant, stored } = await setUp(t, ids);
  const client = new AnnalsClient(tenant);
  let acknowledged = 0;
  let restarted = false;
  const writers = ids.map(async (id) => {
    let seq = 0;
    for (let after = 0; after < 5; after += Number(restarted)) {
      await client.append(id, entry(++seq));
      acknowledged++;
    }
    return seq;
  });
  await waitFor("they are writing", () => acknowledged > 100);
  await server.restart();
  restarted = true;
  const heads = await Promise.all(writers);
  for (const [at, id] of ids.entries()) assert.deepEqual(await stored(id), range(1, heads[at]));
  await client.close();
});
