import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { AnnalsClient, type ClientOptions, type DocEvent } from "../src/index.ts";
import { entry, range, server } from "./fixture.ts";
import { type Exchange, problem, startProxy } from "./proxy.ts";
import { waitFor } from "./server.ts";

const isShared = ({ path }: Exchange) => path === "/v1/events";

/** Three tenants behind one proxy, which each follow `count` documents that have the same ids. */
async function setUp(t: TestContext, count: number, options: Partial<ClientOptions> = {}) {
  const proxy = await startProxy(t, server.url);
  const tenants = await Promise.all(range(1, 3).map(() => server.tenant()));
  const closing = (client: AnnalsClient) => {
    t.after(() => client.close());
    return client;
  };
  const direct = tenants.map((each) => closing(new AnnalsClient(each)));
  const clients = tenants.map((each) =>
    closing(new AnnalsClient({ ...each, url: proxy.url, ...options })),
  );
  async function follow(tenant: number, id: string) {
    const { uid } = await direct[tenant].createDoc(id, null);
    const stop = new AbortController();
    const stream = {
      tenant,
      id,
      stop,
      events: [] as DocEvent[],
      end: undefined as unknown,
      pause: Promise.resolve(),
    };
    const read = async () => {
      for await (const event of clients[tenant].events(id, {
        uid,
        after: 0,
        signal: stop.signal,
      })) {
        stream.events.push(event);
        await stream.pause;
      }
    };
    read()
      .then(
        () => "ended",
        (error) => error.code ?? error.name,
      )
      .then((end) => Object.assign(stream, { end }));
    return stream;
  }
  const start = () =>
    Promise.all(range(0, 3 * count - 1).map((n) => follow(n % 3, `doc-${Math.floor(n / 3)}`)));
  const open = () =>
    proxy.seen.filter(({ path, response }) => path.includes("/events") && !response.destroyed);
  const allShare = () => waitFor("all share", () => open().length > 0 && open().every(isShared));
  return { proxy, direct, clients, start, open, allShare };
}

const entries = ({ events }: { events: DocEvent[] }) =>
  events.flatMap((event) =>
    event.type === "entry" ? [[event.entry.seq, ...event.entry.patches]] : [],
  );

test("streams move to a shared connection while people type, and survive its loss, with each entry once", async (t) => {
  const { direct, start, open, allShare } = await setUp(t, 5);
  const streams = await start();
  let [head, isTyping] = [0, true];
  const typing = (async () => {
    for (; isTyping; head++)
      await Promise.all(
        streams.map(({ tenant, id }) =>
          direct[tenant].append(id, entry(head + 1, `${tenant}${id}`)),
        ),
      );
  })();
  await allShare();
  const openings = ({ events }: { events: DocEvent[] }) =>
    events.filter(({ type }) => type === "open");
  await waitFor("all have opened again", () => streams.every((each) => openings(each).length >= 2));
  for (const { response } of open()) response.destroy();
  await allShare();
  isTyping = false;
  await typing;
  await waitFor("all have come", () => streams.every((each) => entries(each).length >= head));
  for (const each of streams)
    assert.deepEqual(
      entries(each),
      range(1, head).map((seq) => [seq, `${each.tenant}${each.id}`]),
    );
  assert.ok(open().length <= 2);
});

test("each shared stream ends for its own reason, and the connection with the last", async (t) => {
  const { direct, clients, start, open, allShare } = await setUp(t, 4);
  const streams = await start();
  await allShare();
  await waitFor("all have opened again", () => streams.every(({ events }) => events.length >= 2));
  const [key] = await direct[0].listKeys().toArray();
  await direct[0].revokeKey(key.keyId);
  await direct[1].deleteDoc("doc-0");
  await direct[1].saveComment("doc-1", "c", { createdAt: 1 });
  streams[7].stop.abort();
  await clients[2].close();
  const ends = ["unauthenticated", "ended", "ended", "unauthenticated", undefined, "ended"];
  ends.push("unauthenticated", "AbortError", "ended", "unauthenticated", undefined, "ended");
  await waitFor("they have ended", () => streams.filter(({ end }) => end).length === 10);
  await waitFor("the thread has come", () => streams[4].events.at(-1)?.type === "comment");
  assert.deepEqual(
    streams.map(({ end }) => (typeof end === "number" ? "AbortError" : end)),
    ends,
  );
  assert.deepEqual(streams[1].events.at(-1), { type: "erased" });
  await clients[1].close();
  await waitFor("no connection is left", () => open().length === 0);
});

test("a reader that falls behind gets a connection of its own, and holds up nobody", async (t) => {
  const { direct, start, open, allShare } = await setUp(t, 4);
  const [slow, quick] = await start();
  await allShare();
  await waitFor("it has opened again", () => slow.events.length >= 2);
  let resume = () => {};
  slow.pause = new Promise((resolve) => {
    resume = resolve;
  });
  for (const seq of range(1, 8))
    for (const { tenant, id } of [slow, quick])
      await direct[tenant].append(id, entry(seq, "x".repeat(400_000)));
  await waitFor("the quick one has all", () => entries(quick).length === 8);
  resume();
  await waitFor("the slow one has all", () => entries(slow).length === 8);
  assert.deepEqual(
    entries(slow).map(([seq]) => seq),
    range(1, 8),
  );
  assert.equal(open().filter((each) => !isShared(each)).length, 1);
});

test("streams stay alone where a proxy refuses the shared route", async (t) => {
  const { proxy, direct, start, open } = await setUp(t, 4);
  proxy.otherwise = (each) =>
    isShared(each) ? each.answer(404, problem(404, "not_found")) : each.forward();
  const streams = await start();
  await waitFor("all have opened again", () => streams.every(({ events }) => events.length >= 2));
  for (const { tenant, id } of streams) await direct[tenant].append(id, entry(1));
  await waitFor("all have it", () => streams.every((each) => entries(each).length === 1));
  assert.deepEqual([open().length, proxy.seen.filter(isShared).length], [12, 1]);
});
