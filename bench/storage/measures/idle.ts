// What 2,000 tenants cost while nobody types: each follows a document, and Prometheus scrapes.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { OPERATOR_KEY } from "../../../clients/js/test/server.ts";
import { type Figure, number } from "../report.ts";
import { inParallel, Stage } from "../stage.ts";

const TENANTS = 2000;
const SECONDS = 10;
/** PostgreSQL's counts can be this late. */
const SETTLE_MS = 11_000;

export function idle(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const clients = (await stage.tenants(TENANTS)).map((tenant) => stage.client(tenant));
    const streams = clients.map((client) => client.events("doc", { after: 1 }));
    const entry = (seq: number) => ({ seq, clientId: "c", patches: [] });
    await inParallel(TENANTS, 8, async (index) => {
      await clients[index].createDoc("doc", null);
      await clients[index].append("doc", entry(1));
      assert.equal((await streams[index].next()).value?.type, "open");
    });
    const transactions = async () =>
      Number(await stage.value("SELECT sum(xact_commit + xact_rollback) FROM pg_stat_database"));
    await sleep(SETTLE_MS);
    const before = await transactions();
    await sleep(SECONDS * 1000);
    const perSecond = ((await transactions()) - before) / SECONDS;
    const sockets = process.getActiveResourcesInfo().filter((it) => it === "TCPSocketWrap").length;

    await inParallel(TENANTS, 8, async (index) => {
      await clients[index].append("doc", entry(2));
      let type = "open";
      while (type === "open") type = (await streams[index].next()).value?.type ?? "";
      assert.equal(type, "entry");
    });
    const megabytes = (await stage.client({ apiKey: OPERATOR_KEY }).metrics()).length / 1e6;
    const count = number(TENANTS);
    return [
      {
        name: `Transactions a second, ${count} idle streams`,
        annals: number(perSecond),
        other: "",
        ratio: perSecond,
        atMost: 50,
      },
      {
        name: `Connections, ${count} idle streams`,
        annals: number(sockets),
        other: "",
        ratio: sockets,
        atMost: 16,
      },
      {
        name: `Megabytes of \`/metrics\`, ${count} tenants`,
        annals: number(megabytes),
        other: "",
        ratio: megabytes,
        atMost: 4,
      },
    ];
  });
}
