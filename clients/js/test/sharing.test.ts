import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { AnnalsClient, type ClientOptions } from "../src/index.ts";
import { entry, outcomes, range, server } from "./fixture.ts";
import { type Exchange, problem, startProxy } from "./proxy.ts";
import { OPERATOR_KEY, waitFor } from "./server.ts";

/** Three tenants behind one proxy. Each has `doc` with one entry. */
async function setUp(t: TestContext, options: Partial<ClientOptions> = {}) {
  const proxy = await startProxy(t, server.url);
  const tenants = await Promise.all(range(1, 3).map(() => server.tenant()));
  const clients = tenants.map((each) => new AnnalsClient({ ...each, url: proxy.url, ...options }));
  t.after(() =>
    Promise.allSettled(clients.map((each) => each.close({ signal: AbortSignal.abort() }))),
  );
  for (const client of clients) {
    await client.createDoc("doc", null);
    await client.append("doc", entry(1));
  }
  proxy.seen.length = 0;
  const appends = (seq: number) =>
    clients.map((client, at) => client.append("doc", entry(seq, `é${at}`)));
  const paths = () => proxy.seen.splice(0).map(({ path }) => path);
  return { proxy, tenants, clients, appends, paths };
}

const STORED = ["stored", "stored", "stored"];
const ALONE = ["/v1/batch", "/v1/batch", "/v1/batch"];

test("several tenants' appends share a request, and each is stored in its own tenant", async (t) => {
  const { clients, appends, paths } = await setUp(t);
  assert.deepEqual(await Promise.all(appends(2)), [2, 2, 2]);
  assert.deepEqual(paths(), ["/v1/batches"]);
  for (const [at, client] of clients.entries()) {
    const entries = await client.listEntries("doc").toArray();
    assert.deepEqual(
      entries.map(({ patches }) => patches[0]),
      [1, `é${at}`],
    );
  }
});

test("with `shareRequests: false` each client sends its own", async (t) => {
  const { appends, paths } = await setUp(t, { shareRequests: false });
  assert.deepEqual(await outcomes(appends(2)), STORED);
  assert.deepEqual(paths(), ALONE);
});

test("a revoked key or a suspension fails only that tenant, whoever's key the request has", async (t) => {
  for (const revoked of [0, 1]) {
    const { tenants, clients, appends, paths } = await setUp(t);
    const operator = new AnnalsClient({ url: server.url, apiKey: OPERATOR_KEY });
    t.after(() => operator.close());
    const [{ keyId }] = await clients[revoked].listKeys().toArray();
    await operator.revokeTenantKey(tenants[revoked].tenantId, keyId);
    assert.deepEqual(await outcomes(appends(2)), STORED.with(revoked, "unauthenticated"));

    paths();
    await operator.changeTenant(tenants[2].tenantId, { suspended: true });
    const expected = STORED.with(revoked, "unauthenticated").with(2, "tenant_suspended");
    assert.deepEqual(await outcomes(appends(3)), expected);
    assert.deepEqual(paths().sort(), ["/v1/batch", "/v1/batches"]);
  }
});

test("a batch is answered by its own line, before the reply ends", async (t) => {
  const { proxy, appends } = await setUp(t, { retryForMs: 0 });
  let held: Exchange | undefined;
  proxy.script.push((exchange) => {
    held = exchange;
  });
  const calls = appends(2);
  const ended = outcomes(calls);
  const { response } = await waitFor("the request is sent", () => held);
  response.write('{"batch":2,"results":[{"headSeq":7}]}\n{"batch":0,"res');
  assert.equal(await calls[2], 7);
  response.end('ults":[{"headSeq":8}]}\n');
  assert.deepEqual(await ended, ["stored", "bad_reply", "stored"]);
  await assert.rejects(calls[1], { uncertain: true });
});

test("after a lost reply each client repeats its own appends, and none is stored twice", async (t) => {
  const { proxy, clients, appends, paths } = await setUp(t);
  proxy.script.push((exchange) => exchange.loseReply());
  assert.deepEqual(await Promise.all(appends(2)), [2, 2, 2]);
  assert.deepEqual(paths(), ["/v1/batches", ...ALONE]);

  proxy.script.push((exchange) => exchange.loseReply());
  const unnumbered = clients.map((client) => client.append("doc", { clientId: "c", patches: [] }));
  assert.deepEqual(
    await outcomes(unnumbered),
    STORED.map(() => "connection_failed"),
  );
  for (const client of clients) assert.equal((await client.load("doc"))?.headSeq, 3);
});

test("a proxy that refuses the route is asked once", async (t) => {
  const { proxy, appends, paths } = await setUp(t, { retryForMs: 0 });
  proxy.script.push((exchange) => exchange.answer(404, problem(404, "not_found")));
  assert.deepEqual(await outcomes(appends(2)), STORED);
  assert.deepEqual(await outcomes(appends(3)), STORED);
  assert.deepEqual(paths(), ["/v1/batches", ...ALONE, ...ALONE]);
});

test("closing one client at once leaves the others' appends under way", async (t) => {
  const { proxy, clients, appends } = await setUp(t);
  let held: Exchange | undefined;
  proxy.script.push((exchange) => {
    held = exchange;
  });
  const ended = outcomes(appends(2));
  const exchange = await waitFor("the request is sent", () => held);
  await assert.rejects(clients[0].close({ signal: AbortSignal.abort() }));
  await exchange.forward();
  assert.deepEqual(await ended, ["closed", "stored", "stored"]);
});
