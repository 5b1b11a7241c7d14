// What is stored, when, and in whose name.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as Y from "yjs";

import { waitFor } from "../server.ts";
import { docWith } from "./editor.ts";
import { random } from "./random.ts";
import { isStream, isWrite } from "./relay.ts";
import type { Stager } from "./stage.ts";

export function storing(stageFor: Stager, major: number) {
  test("an update is durable, with its user, before another editor or hook sees it", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const changes: unknown[] = [];
    const server = await stage.hocuspocus(
      { url: relay.url },
      { onChange: async ({ context }) => changes.push(context) },
    );
    const ann = await stage.editor(server, "ann").saved();
    const bob = await stage.editor(server, "bob").saved();
    relay.drops = isWrite;
    ann.type("Hello");
    await waitFor("the append has failed", () => relay.faults > 0);
    const late = await stage.editor(server, "reader");
    await waitFor("the reader has the document", () => late.provider.synced);
    await bob.roundTrip();
    assert.deepEqual(
      [bob.text, late.text, changes, ann.provider.hasUnsyncedChanges],
      ["", "", [], true],
    );
    relay.mend();
    await bob.sees("Hello");
    assert.deepEqual(await stage.blame(), [["ann", "Hello"]]);
    assert.deepEqual(changes, [{ userId: "ann" }]);
  });

  test("a read-only connection stores nothing, live or at its first sync", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const reader = stage.editor(server, "reader", docWith("offline"));
    await waitFor("the reader has the document", () => reader.provider.synced);
    reader.type("live");
    await reader.roundTrip();
    const ann = await stage.editor(server, "ann").saved();
    ann.type("Hi");
    await ann.saved();
    assert.deepEqual([await stage.writers(), await stage.blame()], [["ann"], [["ann", "Hi"]]]);
  });

  test("a sync that changes nothing stores nothing, and any other only what is new", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const ann = await stage.editor(server, "ann").saved();
    const bob = await stage.editor(server, "bob").saved();
    ann.type("Hello world");
    ann.delete(5, 6);
    await bob.sees("Hello");
    // Yjs deletes the loser of this race in every copy, though no update says so.
    ann.doc.getMap("meta").set("title", "A");
    bob.doc.getMap("meta").set("title", "B");
    await Promise.all([ann.saved(), bob.saved()]);
    await waitFor("both have both", () =>
      Y.equalSnapshots(Y.snapshot(ann.doc), Y.snapshot(bob.doc)),
    );
    bob.close();
    for (const node of [server, await stage.hocuspocus()])
      (await stage.editor(node, "bob", bob.doc).saved()).close();
    assert.equal((await stage.entries()).length, 4);

    bob.type("!");
    bob.delete(0, 1);
    await stage.editor(server, "bob", bob.doc).saved();
    const [entry, ...rest] = (await stage.entries()).slice(4);
    const { structs, ds } = Y.decodeUpdate(Buffer.from(entry?.patches[0] ?? "", "base64"));
    assert.deepEqual([entry?.userId, structs.length, rest], ["bob", 1, []]);
    assert.deepEqual(
      Array.from(ds.clients.values(), (runs) => runs.map(({ len }) => len)),
      [[1]],
    );
  });

  test("a sync that carries another user's edits to a node that lags credits only its own", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    relay.drops = isStream;
    const [first, lagging] = [await stage.hocuspocus(), await stage.hocuspocus({ url: relay.url })];
    const cy = await stage.editor(lagging, "cy").saved();
    const ann = await stage.editor(first, "ann").saved();
    const bob = await stage.editor(first, "bob").saved();
    ann.type("Ann. ");
    await bob.sees("Ann. ");
    bob.close();
    bob.type("Bob.");
    stage.editor(lagging, "bob", bob.doc);
    await cy.sees("Ann. Bob.");
    assert.deepEqual(await stage.writers(), ["ann", "bob"]);
    const last = Y.decodeUpdate(
      Buffer.from((await stage.entries())[1]?.patches[0] ?? "", "base64"),
    );
    assert.deepEqual(
      last.structs.map(({ id }) => id.client),
      [bob.doc.clientID],
    );
  });

  test("editors on two nodes type at once, and each keystroke is stored once", async (t) => {
    const stage = stageFor(t);
    const [ann, bob] = [
      stage.editor(await stage.hocuspocus(), "a"),
      stage.editor(await stage.hocuspocus(), "b"),
    ];
    await Promise.all([ann.saved(), bob.saved()]);
    await Promise.all(
      Object.entries({ a: ann, b: bob }).map(async ([letter, editor]) => {
        for (let key = 0; key < 20; key++) {
          editor.type(letter);
          await editor.saved();
        }
      }),
    );
    await waitFor("both have all", () => ann.text.length === 40 && ann.text === bob.text);
    assert.equal((await stage.entries()).length, 40);
    for (const [user, text] of await stage.blame()) assert.equal(text, user?.repeat(text.length));
  });

  test("a node that loses every race to another still stores its edits", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const ann = await stage.editor(await stage.hocuspocus({ url: relay.url }), "ann").saved();
    const bob = await stage.editor(await stage.hocuspocus(), "bob").saved();
    relay.precedes = async (request) => {
      if (isWrite(request)) bob.type("b");
      await bob.saved();
    };
    ann.type("a");
    await ann.saved();
    await waitFor("both have all", () => ann.text.length === 5 && ann.text === bob.text);
    assert.deepEqual(await stage.writers(), ["bob", "bob", "bob", "bob", "ann"]);
  });

  test("marks that overlap end the same in the log as in every editor", async (t) => {
    const stage = stageFor(t);
    const editors = [await stage.hocuspocus(), await stage.hocuspocus()].map((node, at) =>
      stage.editor(node, `user-${at}`, docWith("0123456789")),
    );
    const below = random(major);
    for (let round = 0; round < 10; round++) {
      for (const { doc } of editors)
        doc.getText("text").format(below(5), 1 + below(5), { bold: below(3) ? true : null });
      await Promise.all(editors.map((editor) => editor.saved()));
    }
    // Yjs tidies marks in each copy, the server's too, and that must reach the log.
    await waitFor("all agree", async () => {
      const logged = new Y.Doc();
      const { state } = await stage.call<{ state: string }>("GET", "/state");
      Y.applyUpdate(logged, Buffer.from(state, "base64"));
      const marked = (doc: Y.Doc) => JSON.stringify(doc.getText("text").toDelta());
      return editors.every(({ doc }) => marked(doc) === marked(logged));
    });
  });

  test("tidying empty marks makes nobody an author, and removing a format does", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const ann = await stage.editor(server, "ann", docWith("one two three")).saved();
    const [bo, idle] = [stage.editor(server, "bo"), stage.editor(server, "idle")];
    await Promise.all([bo.sees("one two three"), idle.sees("one two three")]);
    const text = ann.doc.getText("text");
    text.format(4, 3, { bold: true });
    bo.delete(3, 5);
    await waitFor("the marks are tidied", async () => (await stage.entries()).length >= 4);
    await Promise.all([ann, bo, idle].map((editor) => editor.saved()));
    const writers = await stage.writers();
    assert.deepEqual(writers.filter((user) => user !== null).sort(), ["ann", "ann", "bo"]);

    // These reach the server together, and the last deletes nothing but markers.
    text.format(0, 3, { italic: true });
    await ann.saved();
    text.insert(3, "!");
    text.delete(0, 3);
    text.format(0, 1, { italic: null });
    await ann.saved();
    assert.deepEqual((await stage.writers()).slice(writers.length), ["ann", "ann", "ann", "ann"]);
  });

  test("an update that another hook refuses is not stored", async (t) => {
    const stage = stageFor(t);
    let expired = false;
    const check = async () => {
      if (expired) throw { reason: "expired" };
    };
    const server = await stage.hocuspocus(
      {},
      major === 3 ? { beforeHandleMessage: check } : { beforeSync: check },
    );
    const ann = await stage.editor(server, "ann").saved();
    expired = true;
    ann.type("late");
    await ann.isTold("expired");
    await stage.stop(server);
    assert.deepEqual(await stage.entries(), []);
  });

  test("a direct connection's change is stored in the name of its context", async (t) => {
    const stage = stageFor(t);
    const { hocuspocus } = await stage.hocuspocus();
    const users = [{ userId: "bot" }, { user: { id: 7 } }, undefined];
    const directs = await Promise.all(
      users.map((context) => hocuspocus.openDirectConnection(stage.name, context)),
    );
    await Promise.all(
      directs.map((direct, at) =>
        direct.transact((doc) => doc.getText("text").insert(at, `${at}`)),
      ),
    );
    for (const direct of directs) await direct.disconnect();
    assert.deepEqual(await stage.blame(), [
      ["bot", "0"],
      ["7", "1"],
      [null, "2"],
    ]);
  });

  test("the userId option says who edits", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus({
      userId: (context) => `acme:${Object(context).userId}`,
    });
    await stage.editor(server, "ann", docWith("Hi")).saved();
    assert.deepEqual(await stage.blame(), [["acme:ann", "Hi"]]);
  });

  test("each patch of an entry reaches editors as an update of its own", async (t) => {
    const stage = stageFor(t);
    const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
    const shown: string[] = [];
    ann.doc.on("update", () => shown.push(ann.text));
    const [doc, patches] = [new Y.Doc(), [] as string[]];
    doc.on("update", (update) => patches.push(Buffer.from(update).toString("base64")));
    for (const letter of "iH") doc.getText("text").insert(0, letter);
    await stage.call("POST", "/entries", { entries: [{ clientId: "c", patches }] });
    await ann.sees("Hi");
    assert.deepEqual(shown, ["i", "Hi"]);
  });

  test("a restore reaches open editors, who go on from it", async (t) => {
    const stage = stageFor(t);
    const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
    ann.type("Good");
    ann.delete(0, 2);
    ann.type("Ba", 0);
    await ann.saved();
    await stage.call("POST", "/restore", { seq: 1, userId: "admin" });
    await ann.sees("Good");
    ann.type("!");
    await ann.saved();
    assert.deepEqual(await stage.blame(), [
      ["ann", "Go"],
      ["ann", "od!"],
    ]);
    assert.deepEqual(await stage.writers(), ["ann", "ann", "ann", "admin", "ann"]);
  });
}
