import assert from "node:assert/strict";
import { describe, type TestContext, test } from "node:test";
import { Webhook } from "standardwebhooks";
import { AnnalsClient, type Api } from "../src/index.ts";
import { entry, range, server, setUp } from "./fixture.ts";
import { type Exchange, startProxy } from "./proxy.ts";
import { TestServer, waitFor } from "./server.ts";

interface Received {
  id: string;
  type: string;
  data: { docId?: string; headSeq?: number };
}

/** A webhook to a loopback receiver, which takes only what `standardwebhooks` verifies. */
async function subscribe(t: TestContext, annals: AnnalsClient, events: Api.EventType[]) {
  const listener = await startProxy(t, server.url);
  const { webhookId, secret } = await annals.createWebhook({ url: listener.url, events });
  const verify = ({ body, response }: Exchange, key = secret): Received => {
    const headers = response.req.headers as Record<string, string>;
    return {
      id: headers["webhook-id"],
      ...(new Webhook(key).verify(body, headers) as object),
    } as Received;
  };
  const taken: Received[] = [];
  const take = (each: Exchange) => {
    taken.push(verify(each));
    each.answer(200, "");
  };
  listener.otherwise = take;
  const deliveries = () => annals.listDeliveries(webhookId).toArray();
  return { listener, verify, take, taken, deliveries };
}

// Each waits for the server's timers, so they wait together.
describe("webhooks", { concurrency: true }, () => {
  test("standardwebhooks verifies each event, which has ids and no content", async (t) => {
    const { direct } = await setUp(t, []);
    const events: Api.EventType[] = [
      "document.created",
      "document.updated",
      "document.restored",
      "version.named",
      "comment.saved",
      "comment.deleted",
    ];
    const last: Api.EventType[] = ["document.erased", "erasure.completed", "audit.recorded"];
    const { listener, verify, taken } = await subscribe(t, direct, [...events, ...last]);
    const have = (types: string[]) =>
      waitFor(`${types} came`, () => types.every((type) => taken.some((it) => it.type === type)));
    await direct.createDoc("été", "", { format: "text" });
    await direct.append("été", entry(1, { at: 0, insert: "Confidential" }));
    await direct.saveVersion("été", "draft", 1);
    await direct.restore("été", 0);
    await direct.saveComment("été", "t", { createdAt: 1, text: "Confidential" });
    await direct.deleteComment("été", "t");
    await have(events);
    const about = taken.filter(({ type }) => events.some((each) => each === type));
    assert.deepEqual(new Set(about.map(({ data }) => data.docId)), new Set(["été"]));
    await direct.deleteDoc("été");
    await have(last);
    assert.doesNotMatch(JSON.stringify(taken), /Confidential/);
    assert.doesNotMatch(JSON.stringify(taken.find(({ type }) => type === last[0])), /été/);

    const [first] = listener.seen;
    const other = `whsec_${Buffer.alloc(24, 1).toString("base64")}`;
    assert.throws(() => verify(first, other), /No matching signature/);
    const altered = Buffer.concat([first.body, Buffer.from(" ")]);
    assert.throws(() => verify({ ...first, body: altered }), /No matching signature/);
  });

  test("a receiver that fails gets the same delivery again", async (t) => {
    const { direct } = await setUp(t, []);
    const { listener, verify, taken, deliveries } = await subscribe(t, direct, [
      "document.created",
    ]);
    listener.script.push((each) => each.answer(500, "Not now"));
    await direct.createDoc("doc", null);
    const delivery = await waitFor("it is delivered", async () =>
      taken.length > 0 ? (await deliveries()).find((it) => it.status === "delivered") : undefined,
    );
    assert.deepEqual(taken, [verify(listener.seen[0])]);
    assert.deepEqual([delivery.deliveryId, delivery.attempts], [taken[0].id, 2]);
  });

  test("no delivery is lost when the server is killed", async (t) => {
    const own = await TestServer.start();
    const direct = new AnnalsClient(await own.tenant());
    t.after(() => direct.close().then(() => own.stop()));
    const { listener, take, taken } = await subscribe(t, direct, [
      "document.created",
      "document.updated",
    ]);
    const ids = range(1, 12).map((n) => `doc-${n}`);
    const write = async (id: string) => {
      await direct.createDoc(id, null);
      await direct.append(id, [entry(1), entry(2)]);
    };
    // At the kill, one has been refused, some have no answer yet, and the rest have not been sent.
    listener.script.push((each) => each.answer(503, "Not now"));
    listener.otherwise = () => {};
    await Promise.all(ids.slice(0, 6).map(write));
    await waitFor("one has no answer", () => listener.seen.length > 1);
    await Promise.all(ids.slice(6).map(write));
    await own.kill();
    listener.otherwise = take;
    await own.restart();

    const missing = () =>
      ids.filter((id) => {
        const own = taken.filter(({ data }) => data.docId === id);
        const isUpdated = own.some(
          ({ type, data }) => type === "document.updated" && data.headSeq === 2,
        );
        return !isUpdated || !own.some(({ type }) => type === "document.created");
      });
    // The dead server's claims on its deliveries have to run out first.
    await waitFor("all have come", () => missing().length === 0, 90);
  });
});
