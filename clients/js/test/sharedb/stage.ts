// A ShareDB server on Annals, and its own client, with promises.

import { createRequire } from "node:module";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import ShareDB from "sharedb";
import type { Doc } from "sharedb/lib/client/index.js";
import { AnnalsDB, type AnnalsDBOptions } from "../../src/sharedb/index.ts";
import type { Operation, Snapshot } from "../../src/sharedb/types.ts";
import { overTheWire } from "../authority/stage.ts";

const require = createRequire(import.meta.url);
for (const name of ["rich-text", "ot-json1"]) ShareDB.types.register(require(name).type);
ShareDB.logger.setMethods({ info() {}, error() {} });

/** In Annals. */
export const ID = "docs/essay";

function editorOf(doc: Doc) {
  const errors: unknown[] = [];
  doc.on("error", (error) => errors.push(error));
  const call = (start: (done: (error?: unknown) => void) => void) => promisify(start)();
  return {
    doc,
    errors,
    subscribe: () => call((done) => doc.subscribe(done)),
    fetch: () => call((done) => doc.fetch(done)),
    create: (data: unknown, type = "rich-text") =>
      call((done) => doc.create(data, type as never, done)),
    submit: (op: unknown) => call((done) => doc.submitOp(op, undefined, done)),
    del: () => call((done) => doc.del({}, done)),
    text: (): string | undefined =>
      doc.data?.ops.map(({ insert }: { insert: string }) => insert).join(""),
  };
}

export function startShareDb(t: TestContext, options: AnnalsDBOptions) {
  const reported: unknown[] = [];
  const db = new AnnalsDB({ onError: (error) => reported.push(error), ...options });
  const backend = new ShareDB({
    db,
    pubsub: db.pubsub,
    presence: true,
    doNotForwardSendPresenceErrorsToClient: true,
  });
  t.after(() => promisify(backend.close.bind(backend))());
  backend.use("connect", ({ agent, req }, next) => {
    Object.assign(agent.custom, req);
    next();
  });
  /** Each as it was committed. */
  const committed: { op: Operation; snapshot: Snapshot }[] = [];
  const commit = db.commit.bind(db);
  db.commit = (collection, id, op, snapshot, options, callback) => {
    const copy = overTheWire({ op, snapshot });
    commit(collection, id, op, snapshot, options, (error, isStored) => {
      if (isStored) committed.push(copy);
      callback(error, isStored);
    });
  };
  return {
    db,
    backend,
    reported,
    committed,
    open: (userId?: string | number, collection = "docs", id = "essay") =>
      editorOf(backend.connect(undefined, { userId }).get(collection, id)),
    ops: async (from = 0, id = "essay") =>
      (await promisify(db.getOps.bind(db))("docs", id, from, null, {
        metadata: true,
      })) as Operation[],
    snapshot: async (id = "essay") =>
      (await promisify(db.getSnapshot.bind(db))("docs", id, null, { metadata: true })) as Snapshot,
  };
}
