// Runs the database suite that ShareDB ships, as it is. It has no queries unless given `getQuery`.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { AnnalsClient } from "../../src/index.ts";
import { AnnalsDB } from "../../src/sharedb/index.ts";
import { server } from "../fixture.ts";

const require = createRequire(import.meta.url);

interface Case {
  fullTitle(): string;
}

test("ShareDB's own database suite passes", async (t) => {
  const clients: AnnalsClient[] = [];
  t.after(() => Promise.all(clients.map((client) => client.close())));
  const { Mocha } = require("mocha");
  const mocha = new Mocha({ timeout: 30_000, reporter: class {} });
  mocha.suite.emit("pre-require", globalThis, "", mocha);
  require("sharedb/test/setup");
  require("sharedb/test/db")({
    create(callback: (error: unknown, db?: AnnalsDB) => void) {
      server.tenant().then((tenant) => {
        const annals = new AnnalsClient(tenant);
        clients.push(annals);
        process.nextTick(callback, null, new AnnalsDB({ annals, snapshotEvery: 2 }));
      }, callback);
    },
  });

  const failures: string[] = [];
  let passed = 0;
  await new Promise((done) => {
    mocha
      .run(done)
      .on("pass", () => passed++)
      .on("fail", (it: Case, error: Error) => failures.push(`${it.fullTitle()}: ${error.stack}`));
  });
  assert.deepEqual(failures, []);
  assert.equal(passed, 176);
});
