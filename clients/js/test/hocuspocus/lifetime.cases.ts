// How a document begins and ends: `seed` and erasure.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { onLoadDocumentPayload } from "@hocuspocus/server";
import * as Y from "yjs";

import { waitFor } from "../server.ts";
import { docWith } from "./editor.ts";
import { isStream } from "./relay.ts";
import type { Stager } from "./stage.ts";

export function lifetime(stageFor: Stager) {
  test("seed gives the first content, once", async (t) => {
    const stage = stageFor(t);
    const seed = t.mock.fn((_name: string) => Y.encodeStateAsUpdate(docWith("Old")));
    const ann = await stage.editor(await stage.hocuspocus({ seed }), "ann").saved();
    ann.type(" news");
    await ann.saved();
    await stage.editor(await stage.hocuspocus({ seed }), "bob").sees("Old news");
    assert.deepEqual(
      seed.mock.calls.map((call) => call.arguments[0]),
      [stage.name],
    );
    assert.deepEqual(await stage.blame(), [
      [null, "Old"],
      ["ann", " news"],
    ]);
  });

  test("two nodes that seed at once agree on one copy", async (t) => {
    const stage = stageFor(t);
    let seeding = 0;
    const seed = async () => {
      seeding++;
      await waitFor("both nodes seed", () => seeding === 2);
      return docWith("Old");
    };
    const ann = stage.editor(await stage.hocuspocus({ seed }), "ann");
    const bob = stage.editor(await stage.hocuspocus({ seed }), "bob");
    await Promise.all([ann.saved(), bob.saved()]);
    ann.type("er");
    await bob.sees("Older");
    assert.deepEqual(await stage.blame(), [
      [null, "Old"],
      ["ann", "er"],
    ]);
  });

  test("a seed that fails creates nothing, and is asked again", async (t) => {
    const stage = stageFor(t);
    const seed = t.mock.fn(() => docWith("Old"));
    seed.mock.mockImplementationOnce(() => assert.fail("the old store is down"));
    const server = await stage.hocuspocus({ seed });
    await stage.editor(server, "ann").isTold("seed_failed");
    await stage.editor(server, "ann").sees("Old");
  });

  test("what another extension loads is stored too", async (t) => {
    const stage = stageFor(t);
    const old = Y.encodeStateAsUpdate(docWith("Old"));
    const loader = {
      onLoadDocument: async ({ document }: { document: Y.Doc }) => Y.applyUpdate(document, old),
    };
    for (const letter of "!?") {
      const ann = await stage
        .editor(await stage.hocuspocus({}, { extensions: [loader] }), "ann")
        .saved();
      ann.type(letter);
      await ann.saved();
    }
    assert.deepEqual(await stage.writers(), [null, "ann", "ann"]);
    assert.deepEqual(await stage.blame(), [
      [null, "Old"],
      ["ann", "!?"],
    ]);
  });

  test("a hook that fills an empty document does so once, whatever its priority", async (t) => {
    const stage = stageFor(t);
    const fill = (field: string) => ({
      async onLoadDocument({ document }: onLoadDocumentPayload) {
        if (document.isEmpty(field)) document.getText(field).insert(0, "Template");
      },
    });
    const hooks = { ...fill("text"), extensions: [{ priority: 1000, ...fill("title") }] };
    const server = await stage.hocuspocus({}, hooks);
    for (let load = 0; load < 3; load++) {
      const ann = await stage.editor(server, "ann").saved();
      assert.deepEqual([ann.text, ann.doc.getText("title").toString()], ["Template", "Template"]);
      ann.close();
      await waitFor("it is unloaded", () => server.hocuspocus.getDocumentsCount() === 0);
    }
    assert.deepEqual(await stage.writers(), [null, null]);
  });

  test("a document that a later hook refuses to load keeps no connection to Annals", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const refuse = () => Promise.reject({ reason: "locked" });
    for (const hooks of [{ onLoadDocument: refuse }, { afterLoadDocument: refuse }]) {
      await stage.editor(await stage.hocuspocus({ url: relay.url }, hooks), "ann").isTold("locked");
      await waitFor("no connection is left", () => relay.connections() === 0);
    }
  });

  test("an erased document comes back from no tab and no seed, on any node", async (t) => {
    const stage = stageFor(t);
    const seed = t.mock.fn(() => docWith("Secret"));
    const relay = await stage.relay();
    relay.drops = isStream;
    const server = await stage.hocuspocus({ seed });
    const ann = await stage.editor(server, "ann").saved();
    const unaware = await stage
      .editor(await stage.hocuspocus({ seed, url: relay.url }), "bob")
      .saved();
    await stage.erase("document");
    await ann.isTold("erased");
    unaware.type("!");
    await unaware.isTold("erased");
    await waitFor("the content has left memory", () => server.hocuspocus.getDocumentsCount() === 0);

    ann.close();
    await stage.editor(server, "ann", ann.doc).isTold("erased");
    await stage.stop(server);
    await stage.editor(await stage.hocuspocus({ seed }), "ann", ann.doc).isTold("erased");
    await assert.rejects(stage.call("GET"), /"erased":true/);
    assert.equal(seed.mock.callCount(), 1);
  });

  test("a tab of an erased document cannot write into its successor", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    // The extension creates the first document, and the API the others.
    for (let round = 0; round < 2; round++) {
      const old = await stage.editor(server, "ann", docWith("Secret")).saved();
      await stage.erase("document");
      await old.isTold("erased");
      old.close();
      await waitFor("it is unloaded", () => server.hocuspocus.getDocumentsCount() === 0);
      await stage.call("PUT", "", { format: "yjs", snapshot: "" });
      await stage.editor(server, "ann", old.doc).isTold("erased");
      const fresh = await stage.editor(server, "bob").saved();
      assert.deepEqual([fresh.text, await stage.entries()], ["", []]);
    }
  });

  for (const creator of ["the extension", "the API"]) {
    test(`a tab still belongs to a document from ${creator} that was cut short and moved`, async (t) => {
      const stage = stageFor(t);
      if (creator === "the API") await stage.call("PUT", "", { format: "yjs", snapshot: "" });
      const server = await stage.hocuspocus();
      const ann = await stage.editor(server, "ann", docWith("Hi")).saved();
      ann.close();
      await stage.stop(server);
      await stage.erase("history");
      const { state } = await stage.call<{ state: string }>("GET", "/state");
      await stage.erase("document");
      await stage.call("PUT", "", { format: "yjs", snapshot: state });
      ann.type("!");
      await stage.editor(await stage.hocuspocus(), "ann", ann.doc).saved();
      assert.deepEqual(await stage.blame(), [
        [null, "Hi"],
        ["ann", "!"],
      ]);
    });
  }

  test("a copy of one document can start another", async (t) => {
    const [template, copy] = [stageFor(t), stageFor(t)];
    const { doc } = await template
      .editor(await template.hocuspocus(), "ann", docWith("Form"))
      .saved();
    const pasted = new Y.Doc();
    Y.applyUpdate(pasted, Y.encodeStateAsUpdate(doc));
    await copy.editor(await copy.hocuspocus(), "bob", pasted).saved();
    assert.deepEqual(await copy.blame(), [["bob", "Form"]]);
  });
}
