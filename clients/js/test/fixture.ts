// What most tests start from: a server for the file, and a tenant behind a proxy for each test.

import { after, type TestContext } from "node:test";
import { AnnalsClient, AnnalsStorage, type StorageOptions } from "../src/index.ts";
import { startProxy } from "./proxy.ts";
import { TestServer } from "./server.ts";

export const server = await TestServer.start();
after(() => server.stop());

export const entry = (seq: number, patch: unknown = seq) => ({
  seq,
  clientId: "c",
  patches: [patch],
});

export const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** `storage` and its `client` go through `proxy`; `direct` does not. Each of `docs` exists. */
export async function setUp(
  t: TestContext,
  docs: string[] = ["doc"],
  options: Partial<StorageOptions> = {},
) {
  const tenant = await server.tenant();
  const proxy = await startProxy(t, server.url);
  const storage = new AnnalsStorage({ ...tenant, url: proxy.url, ...options });
  const direct = new AnnalsClient(tenant);
  t.after(() =>
    Promise.allSettled(
      [storage, direct].map((each) => each.close({ signal: AbortSignal.abort() })),
    ),
  );
  await Promise.all(docs.map((id) => direct.createDoc(id, null)));
  /** The first patch of each stored entry. */
  const stored = async (id = "doc") =>
    (await direct.listEntries(id).toArray()).map(({ patches }) => patches[0]);
  return { tenant, proxy, storage, client: storage.client, direct, stored };
}

/** `stored` or the error's code, for each call. */
export async function outcomes(calls: Promise<unknown>[]): Promise<string[]> {
  return (await Promise.allSettled(calls)).map((each) =>
    each.status === "fulfilled" ? "stored" : each.reason.code,
  );
}
