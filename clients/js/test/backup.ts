// Takes a tenant's documents back in time, which is all that a node can see of a failover.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import type { TestServer, TestTenant } from "./server.ts";

const TABLES = ["documents", "unsealed", "segments", "snapshots", "actors", "versions"];

/** Puts the documents back as they were, in one transaction. */
export type Rewind = () => Promise<void>;

let backups = 0;

async function sql(server: TestServer, statements: string[]): Promise<void> {
  const pidFile = await readFile(join(server.folder, "data/postgres/postmaster.pid"), "utf8");
  const socketFolder = pidFile.split("\n")[4];
  const psql = join(process.env.ANNALS_PG_BIN ?? "", "psql");
  const login = ["--no-psqlrc", "--host", socketFolder, "--port=5432", "postgres", "postgres"];
  await promisify(execFile)(psql, ["--command", statements.join(";"), ...login]);
}

export async function backUp(server: TestServer, { tenantId }: TestTenant): Promise<Rewind> {
  const backup = `public.backup_${++backups}`;
  const rows = (table: string) => `annals.${table} WHERE tenant_id = '${tenantId}'`;
  const save = (table: string) => `CREATE TABLE ${backup}_${table} AS SELECT * FROM ${rows(table)}`;
  // A generated column cannot be written.
  const putBack = (table: string) => `
    DELETE FROM ${rows(table)};
    DO $$ BEGIN EXECUTE (
      SELECT format('INSERT INTO annals.${table} (%1$s) SELECT %1$s FROM ${backup}_${table}',
                    string_agg(quote_ident(attname), ', '))
      FROM pg_attribute
      WHERE attrelid = 'annals.${table}'::regclass
        AND attnum > 0 AND attgenerated = '' AND NOT attisdropped
    ); END $$`;
  await sql(server, ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", ...TABLES.map(save)]);
  return () => sql(server, TABLES.map(putBack));
}
