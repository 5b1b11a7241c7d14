// One Hocuspocus server for many tenants.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { type TestContext, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import { AnnalsClient } from "../../src/index.ts";
import { waitFor } from "../server.ts";
import { docWith } from "./editor.ts";
import { call, type Stage } from "./stage.ts";

/** Each stage has a tenant of its own. */
export function tenants(stageFor: (t: TestContext) => Promise<Stage>, major: number) {
  const docsOf = async ({ tenant }: Stage) =>
    (await call<{ items: { id: string }[] }>(tenant, "GET", "/docs")).items.map(({ id }) => id);

  test("a server with two extensions does not start, and stores nothing if it is kept alive", async (t) => {
    const stages = [await stageFor(t), await stageFor(t)];
    const script = fileURLToPath(new URL("several.ts", import.meta.url));
    const tenants = JSON.stringify(stages.map(({ tenant }) => tenant));
    const run = (...more: string[]) =>
      promisify(execFile)(process.execPath, ["--import=tsx", script, `${major}`, tenants, ...more]);
    await assert.rejects(run(), { code: 1, stdout: "", stderr: /takes one AnnalsExtension/ });
    assert.match((await run("survive")).stdout, /^refused: .*takes one AnnalsExtension/);
    assert.deepEqual(await Promise.all(stages.map(docsOf)), [[], []]);
  });

  test("an open document goes on in the tenant that has imported it", async (t) => {
    const [from, to] = [await stageFor(t), await stageFor(t)];
    const [source, target] = [from, to].map(({ tenant }) => new AnnalsClient(tenant));
    t.after(() => Promise.all([source.close(), target.close()]));
    const key = await source.createKey({ name: "sync", scopes: ["read", "write"] });
    let { apiKey } = key;
    const ann = from.editor(await from.hocuspocus({ apiKey: () => apiKey }), "ann", docWith("Hi"));
    await ann.saved();
    const pieces = [];
    for await (const piece of source.exportDoc(from.name)) pieces.push(piece);
    await target.importArchive(Buffer.concat(pieces));
    apiKey = to.tenant.apiKey;
    await source.revokeKey(key.keyId);
    ann.type("!");
    await ann.saved();
    assert.deepEqual([ann.reasons, (await target.content(from.name)).content], [[], ann.text]);
  });

  test("apiKey sends each document to its own tenant, and connections end with their documents", async (t) => {
    const stages = [await stageFor(t), await stageFor(t), await stageFor(t)];
    const [host] = stages;
    const keys = new Map(stages.map(({ name, tenant }) => [name, tenant.apiKey]));
    const relay = await host.relay();
    const server = await host.hocuspocus({
      url: relay.url,
      apiKey: (name) => {
        const key = keys.get(name) ?? assert.fail();
        return name === host.name ? key : Promise.resolve(key);
      },
    });
    const editors = stages.map((stage, at) => stage.editor(server, "ann", docWith(`Text ${at}`)));
    await Promise.all(editors.map((editor) => editor.saved()));
    for (const [at, stage] of stages.entries()) {
      assert.deepEqual(await docsOf(stage), [stage.name]);
      assert.deepEqual(await stage.blame(), [["ann", `Text ${at}`]]);
    }

    // A second document shares the first one's client, which must outlast it.
    keys.set("second", host.tenant.apiKey);
    await (await server.hocuspocus.openDirectConnection("second")).disconnect();
    await waitFor("it is unloaded", () => !server.hocuspocus.documents.has("second"));
    editors[0].type("!");
    await editors[0].saved();
    for (const editor of editors) editor.close();
    await waitFor("no connection is left", () => relay.connections() === 0);
    assert.deepEqual(host.errors, []);
  });

  test("a document for which apiKey gives no key is refused, and asked for again", async (t) => {
    const stage = await stageFor(t);
    const answers = [() => Promise.reject(new Error("no such tenant")), () => undefined as never];
    const server = await stage.hocuspocus({
      apiKey: () => (answers.shift() ?? (() => stage.tenant.apiKey))(),
    });
    while (answers.length > 0) await stage.editor(server, "ann").isTold("key_failed");
    await stage.editor(server, "ann", docWith("Hi")).saved();
    assert.deepEqual(await stage.blame(), [["ann", "Hi"]]);
  });

  test("an open document goes on with a new key when its key is revoked", async (t) => {
    const stage = await stageFor(t);
    const issue = () =>
      stage.operate<{ keyId: string; apiKey: string }>("POST", "/keys", {
        name: "sync",
        scopes: ["read", "write"],
      });
    const first = await issue();
    let key: string | undefined = first.apiKey;
    const server = await stage.hocuspocus({ apiKey: () => key ?? assert.fail("not yet") });
    const ann = await stage.editor(server, "ann").saved();
    key = undefined;
    await stage.operate("DELETE", `/keys/${first.keyId}`, undefined);
    ann.type("Hi");
    await waitFor("it is reported", () => /not yet/.test(stage.errors.join()));
    key = (await issue()).apiKey;
    await ann.saved();
    await stage.call("POST", "/restore", { seq: 0, userId: "admin" });
    await ann.sees("");
    assert.deepEqual([await stage.writers(), ann.reasons], [["ann", "admin"], []]);
  });
}
