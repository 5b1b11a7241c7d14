// ShareDB on `sharedb-postgres`, in this process, so that it pays for no socket but PostgreSQL's.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import ShareDB from "sharedb";

import type { Stage } from "../stage.ts";
import { apply } from "../trace.ts";
import type { Peer } from "./peer.ts";

const require = createRequire(import.meta.url);

export async function shareDb(stage: Stage): Promise<Peer> {
  await stage.pool.query(readFileSync(require.resolve("sharedb-postgres/structure.sql"), "utf8"));
  const backend = new ShareDB({ db: require("sharedb-postgres")(stage.database) });
  stage.closing({ close: promisify(backend.close.bind(backend)) });
  const connection = backend.connect();
  const open = (id: string): ShareDB.Doc => connection.get("docs", id);
  const settling = (call: (done: (error?: unknown) => void) => void) =>
    new Promise((resolve, reject) => call((error) => (error ? reject(error) : resolve(undefined))));
  return {
    create: (id, _, text) => settling((done) => open(id).create({ text }, done)),
    append(id, { patches }) {
      const doc = open(id);
      let { text } = doc.data;
      const operation = patches.flatMap((patch) => {
        const { at, delete: count = 0, insert = "" } = patch;
        const [p, deleted] = [["text", at], text.slice(at, at + count)];
        text = apply(text, [patch]);
        return [...(deleted ? [{ p, sd: deleted }] : []), ...(insert ? [{ p, si: insert }] : [])];
      });
      return settling((done) => doc.submitOp(operation, undefined, done));
    },
    read: (id) => stage.value("SELECT data->>'text' FROM snapshots WHERE doc_id = $1", id),
  };
}
