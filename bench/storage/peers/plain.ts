// Plain tables: a row for each entry and each snapshot, as Jodit's PostgreSQL adapter has them.

import type pg from "pg";
import { apply, type Entry, SNAPSHOT_EVERY } from "../trace.ts";
import type { Peer } from "./peer.ts";

const OF_DOCUMENT = "doc_id text NOT NULL REFERENCES collab_documents ON DELETE CASCADE";
const CREATED_AT = "created_at timestamptz NOT NULL DEFAULT now()";
const ROWS_PER_INSERT = 5000;

export class PlainTables implements Peer {
  private constructor(readonly pool: pg.Pool) {}

  static async create(pool: pg.Pool): Promise<PlainTables> {
    await pool.query(`
      CREATE TABLE collab_documents (doc_id text PRIMARY KEY, ${CREATED_AT});
      CREATE TABLE collab_entries (
        ${OF_DOCUMENT}, seq integer NOT NULL, client_id text NOT NULL, user_id text,
        patches jsonb NOT NULL, ${CREATED_AT}, PRIMARY KEY (doc_id, seq));
      CREATE TABLE collab_snapshots (
        ${OF_DOCUMENT}, seq integer NOT NULL, doc jsonb NOT NULL, ${CREATED_AT},
        PRIMARY KEY (doc_id, seq))`);
    return new PlainTables(pool);
  }

  create(id: string, entries: Entry[]) {
    return this.import(id, entries, [""]);
  }

  append(id: string, { seq, clientId, userId, patches }: Entry) {
    return this.pool.query({
      name: "append",
      text: "INSERT INTO collab_entries (doc_id, seq, client_id, user_id, patches) VALUES ($1, $2, $3, $4, $5)",
      values: [id, seq, clientId, userId, JSON.stringify(patches)],
    });
  }

  saveSnapshot(id: string, seq: number, text: string, client: pg.Pool | pg.PoolClient = this.pool) {
    return client.query({
      name: "snapshot",
      text: "INSERT INTO collab_snapshots (doc_id, seq, doc) VALUES ($1, $2, $3)",
      values: [id, seq, JSON.stringify(text)],
    });
  }

  /** Two prepared queries, and the replay. */
  async read(id: string, seq = 2 ** 31 - 1): Promise<string> {
    const snapshots = await this.pool.query({
      name: "snapshot at",
      text: "SELECT seq, doc FROM collab_snapshots WHERE doc_id = $1 AND seq <= $2 ORDER BY seq DESC LIMIT 1",
      values: [id, seq],
    });
    const [snapshot] = snapshots.rows;
    const entries = await this.pool.query({
      name: "entries",
      text: "SELECT patches FROM collab_entries WHERE doc_id = $1 AND seq > $2 AND seq <= $3 ORDER BY seq",
      values: [id, snapshot.seq, seq],
    });
    return entries.rows.reduce((text, { patches }) => apply(text, patches), snapshot.doc);
  }

  /** A whole document in one transaction, its entries in batches. */
  async import(id: string, entries: Entry<unknown>[], snapshots: string[]): Promise<void> {
    const client = await this.pool.connect();
    try {
      await client.query("BEGIN");
      await client.query("INSERT INTO collab_documents VALUES ($1)", [id]);
      for (let start = 0; start < entries.length; start += ROWS_PER_INSERT) {
        const batch = entries.slice(start, start + ROWS_PER_INSERT);
        await client.query({
          name: "import",
          text: `INSERT INTO collab_entries
                 SELECT $1, * FROM unnest($2::int[], $3::text[], $4::text[], $5::jsonb[], $6::timestamptz[])`,
          values: [
            id,
            batch.map(({ seq }) => seq),
            batch.map(({ clientId }) => clientId),
            batch.map(({ userId }) => userId),
            batch.map(({ patches }) => JSON.stringify(patches)),
            batch.map(({ createdAt }) => createdAt ?? "now"),
          ],
        });
      }
      for (const [index, snapshot] of snapshots.entries()) {
        await this.saveSnapshot(id, index * SNAPSHOT_EVERY, snapshot, client);
      }
      await client.query("COMMIT");
    } finally {
      client.release();
    }
  }
}
