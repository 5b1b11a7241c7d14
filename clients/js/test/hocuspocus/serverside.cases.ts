// Changes that are made to the server's own copy of a document.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { ServerConfiguration } from "@hocuspocus/server";
import * as Y from "yjs";

import { waitFor } from "../server.ts";
import { docWith, type Editor } from "./editor.ts";
import { isWrite } from "./relay.ts";
import type { Stager } from "./stage.ts";

const append = (doc: Y.Doc, words: string) =>
  doc.getText("text").insert(doc.getText("text").length, words);

/** Returns once the server has answered the editor's sync, if it is going to. */
async function hasAsked(editor: Editor): Promise<Editor> {
  await waitFor("it is let in", () => editor.provider.isAuthenticated);
  await editor.roundTrip();
  await editor.roundTrip();
  return editor;
}

export function serverside(stageFor: Stager) {
  /** Ann has the document open, on a server that reaches Annals through a relay. */
  async function prepare(t: TestContext, hooks: Partial<ServerConfiguration> = {}) {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const server = await stage.hocuspocus({ url: relay.url }, hooks);
    const ann = await stage.editor(server, "ann").saved();
    const document = server.hocuspocus.documents.get(stage.name);
    assert.ok(document);
    const hasFailed = () => waitFor("an append has failed", () => relay.faults > 0);
    return { stage, relay, server, ann, document, hasFailed };
  }

  test("no editor can bring a direct connection's unstored change to another node", async (t) => {
    const { stage, relay, server, ann, hasFailed } = await prepare(t);
    relay.drops = isWrite;
    const direct = await server.hocuspocus.openDirectConnection(stage.name, { userId: "bot" });
    const done = direct.transact((doc) => append(doc, "Hi")).then(() => direct.disconnect());
    await hasFailed();
    await ann.roundTrip();
    ann.close();
    const moved = await stage.editor(await stage.hocuspocus(), "ann", ann.doc).saved();
    assert.deepEqual(await stage.blame(), []);
    relay.mend();
    await Promise.all([done, moved.sees("Hi")]);
    assert.deepEqual(await stage.blame(), [["bot", "Hi"]]);
  });

  test("a hook's changes reach open and new editors once they are durable", async (t) => {
    const { stage, relay, server, ann, hasFailed } = await prepare(t, {
      onStateless: async ({ document, payload }) => append(document, payload),
    });
    const shown: string[] = [];
    ann.doc.on("update", () => shown.push(ann.text));
    relay.drops = isWrite;
    ann.provider.sendStateless("a");
    await hasFailed();
    ann.provider.sendStateless("b");
    const bob = await hasAsked(stage.editor(server, "bob"));
    bob.provider.setAwarenessField("cursor", 1);
    await waitFor(
      "she sees his cursor",
      () => ann.provider.awareness?.getStates().get(bob.doc.clientID)?.cursor,
    );
    assert.deepEqual([ann.text, bob.text, bob.provider.synced], ["", "", false]);
    relay.mend();
    await Promise.all([ann.sees("ab"), bob.sees("ab"), bob.saved()]);
    assert.deepEqual(shown, ["a", "ab"]);
    assert.deepEqual(await stage.blame(), [[null, "ab"]]);
  });

  test("what a hook loads reaches the first editor once it is durable", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const server = await stage.hocuspocus(
      { url: relay.url },
      {
        async onLoadDocument({ document }) {
          relay.drops = isWrite;
          append(document, "Template");
        },
      },
    );
    const ann = stage.editor(server, "ann");
    await waitFor("an append has failed", () => relay.faults > 0);
    assert.equal((await hasAsked(ann)).text, "");
    relay.mend();
    assert.equal((await ann.saved()).text, "Template");
  });

  test("a durable change does not wait for a later one", async (t) => {
    const { relay, ann, document } = await prepare(t);
    let writes = 0;
    relay.drops = (request) => isWrite(request) && writes > 1;
    relay.precedes = async (request) => {
      if (isWrite(request) && ++writes === 1) append(document, "b");
    };
    append(document, "a");
    await ann.sees("a");
    relay.mend();
    await ann.sees("ab");
  });

  for (const origin of ["no origin", "the edit's origin"]) {
    test(`an observer's answer to an edit, with ${origin}, is stored first and is not the editor's`, async (t) => {
      const { stage, relay, ann, document } = await prepare(t);
      document.getText("text").observe(({ target }, transaction) => {
        if (target.toString() !== "Hi") return;
        relay.drops = isWrite;
        document.transact(
          () => append(document, "!"),
          origin === "no origin" ? null : transaction.origin,
        );
      });
      ann.type("Hi");
      await ann.saved();
      await ann.roundTrip();
      assert.equal(ann.text, "Hi");
      relay.mend();
      await ann.sees("Hi!");
      assert.deepEqual(await stage.blame(), [
        ["ann", "Hi"],
        [null, "!"],
      ]);
    });
  }

  test("a change that waits for a missing one is stored before a sync gives it away", async (t) => {
    const { stage, relay, server, document } = await prepare(t);
    const source = docWith("a");
    const [first, state] = [Y.encodeStateAsUpdate(source), Y.encodeStateVector(source)];
    append(source, "b");
    relay.drops = isWrite;
    Y.applyUpdate(document, Y.encodeStateAsUpdate(source, state));
    const bob = await hasAsked(stage.editor(server, "bob"));
    assert.equal(bob.doc.store.pendingStructs, null);
    relay.mend();
    await bob.saved();
    Y.applyUpdate(document, first);
    await bob.sees("ab");
    assert.deepEqual(await stage.blame(), [[null, "ab"]]);
  });

  test("syncs that wait for a change count toward the backlog", async (t) => {
    const { relay, ann, document } = await prepare(t);
    relay.drops = isWrite;
    document.getMap("meta").set("picture", new Uint8Array(1 << 20));
    for (let ask = 0; ask < 70; ask++) ann.provider.forceSync();
    await ann.isTold("backlog_full");
    relay.mend();
    await waitFor("she has it", () => ann.doc.getMap("meta").has("picture"));
    ann.type("Hi");
    await ann.saved();
  });
}
