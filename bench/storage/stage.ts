// A release build of Annals and its private PostgreSQL, which the peers use too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { AnnalsClient, type ClientOptions } from "annals-client";
import pg from "pg";
import { OPERATOR_KEY, TestServer, type TestTenant } from "../../clients/js/test/server.ts";

/** As many as Annals has. */
const CONNECTIONS = 20;
/** A scratch database to use in place of the private one, such as a distributed one on Citus. */
const DATABASE_URL = process.env.ANNALS_BENCH_DATABASE_URL;

export class Stage {
  readonly database: pg.PoolConfig;
  readonly pool: pg.Pool;
  readonly #toClose: { close(): Promise<unknown> }[] = [];

  private constructor(
    readonly server: TestServer,
    readonly tenant: TestTenant,
  ) {
    const host = join(server.folder, "data", "socket");
    this.database = DATABASE_URL
      ? { connectionString: DATABASE_URL, max: CONNECTIONS }
      : { host, user: "postgres", database: "postgres", max: CONNECTIONS };
    // A restart ends the idle connections.
    this.pool = new pg.Pool(this.database).on("error", () => {});
  }

  /** Gives `work` a new server and a tenant on it, and deletes both afterwards. */
  static async with<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
    const server = await TestServer.start(
      DATABASE_URL
        ? { DATABASE_URL, ANNALS_SECRET: "the secret of a benchmark's scratch database" }
        : {},
    );
    const stage = new Stage(server, await server.tenant());
    try {
      const durability = "SELECT current_setting('fsync') || current_setting('synchronous_commit')";
      assert.equal(await stage.value(durability), "onon");
      return await work(stage);
    } finally {
      await Promise.all([stage.pool.end(), ...stage.#toClose.map((each) => each.close())]);
      await server.stop();
    }
  }

  closing<T extends { close(): Promise<unknown> }>(resource: T): T {
    this.#toClose.push(resource);
    return resource;
  }

  client(options: Partial<ClientOptions> = {}): AnnalsClient {
    return this.closing(new AnnalsClient({ ...this.tenant, ...options }));
  }

  async tenants(count: number): Promise<TestTenant[]> {
    const all: TestTenant[] = [];
    await inParallel(count, 8, async () => all.push(await this.server.tenant()));
    return all;
  }

  async compact({ tenantId } = this.tenant): Promise<void> {
    await this.client({ apiKey: OPERATOR_KEY }).compact(tenantId);
  }

  async value(sql: string, ...values: unknown[]): Promise<string> {
    return (await this.pool.query({ text: sql, values, rowMode: "array" })).rows[0][0];
  }

  /** Of all tables in a schema, with their TOAST, indexes and maps. Annals' is `annals`. */
  async bytes(schema: string): Promise<number> {
    const sizes = `SELECT coalesce(sum(pg_total_relation_size(oid)), 0) FROM pg_class
                   WHERE relkind = 'r' AND relnamespace = $1::regnamespace`;
    return Number(await this.value(sizes, schema));
  }

  /** The processor time that the server has used. */
  processorMs(): number {
    const fields = readFileSync(`/proc/${this.server.pid}/stat`, "utf8").split(") ")[1].split(" ");
    return 10 * (Number(fields[11]) + Number(fields[12]));
  }

  /** The most memory that the server has had resident, in megabytes. */
  peakMemory(): number {
    const status = readFileSync(`/proc/${this.server.pid}/status`, "utf8");
    return (Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024) / 1e6;
  }
}

/** Calls `work` for 0 up to `count`, `width` at a time. */
export async function inParallel(
  count: number,
  width: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}
