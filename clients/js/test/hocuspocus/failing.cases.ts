// Outages, and updates that Annals refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as Y from "yjs";

import { waitFor } from "../server.ts";
import { docWith } from "./editor.ts";
import { isStream, isWrite } from "./relay.ts";
import type { Stager } from "./stage.ts";

export function failing(stageFor: Stager, major: number) {
  test("an outage loses no edit, though its editor leaves and Hocuspocus is told to stop", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const server = await stage.hocuspocus({ url: relay.url });
    const ann = await stage.editor(server, "ann").saved();
    relay.cut();
    for (const letter of "Hello") ann.type(letter);
    await ann.roundTrip();
    ann.close();
    await waitFor("she has left", () => server.hocuspocus.getConnectionsCount() === 0);
    const stopped = stage.stop(server);
    await waitFor("an attempt has failed", () => relay.faults > 0);
    relay.mend();
    await stopped;
    assert.deepEqual(await stage.blame(), [["ann", "Hello"]]);
  });

  test("an unload loses no edit that is still with another hook", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const hooks = { debounce: 0, beforeHandleMessage: () => sleep(10) };
    const server = await stage.hocuspocus({ url: relay.url }, hooks);
    const ann = await stage.editor(server, "ann").saved();
    relay.cut();
    for (const letter of "Hello, world") ann.type(letter);
    await ann.roundTrip();
    await waitFor("an attempt has failed", () => relay.faults > 0);
    ann.close();
    await waitFor("she has left", () => server.hocuspocus.getConnectionsCount() === 0);
    relay.mend();
    await waitFor("it is unloaded", () => server.hocuspocus.getDocumentsCount() === 0);
    assert.deepEqual(await stage.blame(), [["ann", "Hello, world"]]);
  });

  test("a document that is opened during an outage opens when that ends", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    relay.cut();
    const ann = stage.editor(await stage.hocuspocus({ url: relay.url }), "ann", docWith("Hi"));
    await waitFor("the outage is reported", () => stage.errors.length > 0);
    relay.mend();
    await ann.saved();
    assert.deepEqual([await stage.blame(), ann.reasons], [[["ann", "Hi"]], []]);
  });

  test("a lost reply stores nothing twice", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    // An event would tell the node what the reply did not.
    relay.drops = isStream;
    const server = await stage.hocuspocus({ url: relay.url });
    const ann = await stage.editor(server, "ann").saved();
    const bob = await stage.editor(server, "bob").saved();
    relay.losesReplyTo = (request) => isWrite(request) && relay.faults < 2;
    ann.type("a");
    await waitFor("a reply is lost", () => relay.faults > 0);
    bob.type("b");
    await Promise.all([ann.saved(), bob.saved()]);
    assert.deepEqual(await stage.writers(), ["ann", "bob"]);
    await waitFor("both have both", () => ann.text.length === 2 && ann.text === bob.text);
  });

  test("a node that a cut of the history overtook catches up", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const ann = await stage.editor(await stage.hocuspocus({ url: relay.url }), "ann").saved();
    const bob = await stage.editor(await stage.hocuspocus(), "bob").saved();
    relay.cut();
    bob.type("Hello");
    await bob.saved();
    await stage.erase("history");
    relay.mend();
    await ann.sees("Hello");
    ann.type("!");
    await bob.sees("Hello!");
    assert.deepEqual(await stage.writers(), ["ann"]);
  });

  test("edits wait while the tenant is over its quota", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const ann = await stage.editor(server, "ann").saved();
    const bob = await stage.editor(server, "bob").saved();
    await stage.operate("PATCH", "", { quota: { storedBytes: 1 } });
    try {
      ann.type("Hi");
      await waitFor("it is reported", () =>
        stage.errors.some((error) => Object(error).code === "quota_exceeded"),
      );
      await bob.roundTrip();
      assert.deepEqual([bob.text, ann.provider.hasUnsyncedChanges], ["", true]);
    } finally {
      await stage.operate("PATCH", "", { quota: null });
    }
    await bob.sees("Hi");
    assert.deepEqual([await stage.blame(), ann.reasons], [[["ann", "Hi"]], []]);
  });

  test("past a full backlog, the editor keeps its edits and sends them again", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    const server = await stage.hocuspocus({ url: relay.url });
    const ann = await stage.editor(server, "ann").saved();
    const idle = await stage.editor(server, "bob").saved();
    relay.drops = isWrite;
    ann.doc.getMap("meta").set("picture", new Uint8Array(1 << 20));
    const update = Y.encodeStateAsUpdate(ann.doc);
    for (let copy = 0; copy < 64; copy++) ann.provider.documentUpdateHandler(update, null);
    ann.type("Hi");
    await ann.isTold("backlog_full");
    idle.provider.setAwarenessField("cursor", 1);
    const reader = stage.editor(server, "reader");
    await waitFor("the reader has the document", () => reader.provider.synced);
    relay.mend();
    await Promise.all([idle.sees("Hi"), reader.sees("Hi")]);
    assert.deepEqual(
      [await stage.writers(), await stage.blame(), idle.reasons, reader.reasons],
      [["ann", "ann"], [["ann", "Hi"]], [], []],
    );
  });

  test("what has been stored no longer counts toward the backlog", async (t) => {
    const stage = stageFor(t);
    const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
    ann.doc.getMap("meta").set("picture", new Uint8Array(1 << 20));
    const update = Y.encodeStateAsUpdate(ann.doc);
    for (let copy = 0; copy < 70; copy++) {
      ann.provider.documentUpdateHandler(update, null);
      await ann.saved();
    }
    assert.deepEqual(ann.reasons, []);
  });

  test("an update that is too large for a proxy stops only its sender", async (t) => {
    const stage = stageFor(t);
    const relay = await stage.relay();
    relay.maxBytes = 1 << 20;
    const server = await stage.hocuspocus({ url: relay.url });
    const ann = await stage.editor(server, "ann").saved();
    const bob = await stage.editor(server, "bob").saved();
    ann.doc.getMap("meta").set("picture", new Uint8Array(1 << 20));
    await ann.isTold("too_large");
    bob.type("Hi");
    await bob.saved();
    assert.deepEqual([await stage.writers(), bob.reasons], [["bob"], []]);
  });

  test("a change from the server that Annals refuses is reported, and closes the document", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const ann = await stage.editor(server, "ann").saved();
    const direct = await server.hocuspocus.openDirectConnection(stage.name, { userId: "no\nid" });
    const changed = direct.transact((doc) => doc.getText("text").insert(0, "Hi"));
    await (major === 3 ? assert.rejects(changed, { reason: "internal" }) : changed);
    await ann.isTold("internal");
    await ann.roundTrip();
    assert.equal(ann.text, "");
    await direct.disconnect();
    assert.deepEqual(
      stage.errors.map((error) => Object(error).reason),
      ["invalid_request"],
    );
    await waitFor("it is unloaded", () => server.hocuspocus.getDocumentsCount() === 0);
    assert.equal((await stage.editor(server, "bob").saved()).text, "");
  });

  const unfit: Record<string, (doc: Y.Doc) => void> = {
    // Client 1 has collected 2^32 items, which takes its clock past what Annals accepts.
    invalid_patch: (doc) =>
      Y.applyUpdate(doc, Uint8Array.of(1, 1, 1, 0, 0, 128, 128, 128, 128, 16, 0)),
    too_large: (doc) => void doc.getMap("meta").set("film", new Uint8Array(13 << 20)),
  };
  for (const [reason, edit] of Object.entries(unfit)) {
    test(`${reason} closes its sender alone, and nobody sees the update`, async (t) => {
      const stage = stageFor(t);
      const relay = await stage.relay();
      const server = await stage.hocuspocus({ url: relay.url });
      const ann = await stage.editor(server, "ann").saved();
      const bob = await stage.editor(server, "bob").saved();
      relay.drops = isWrite;
      ann.type("a");
      edit(ann.doc);
      ann.type("lost");
      await ann.roundTrip();
      bob.type("b");
      await bob.roundTrip();
      relay.mend();
      await Promise.all([ann.isTold(reason), bob.saved()]);
      await waitFor("he has her first edit", () => bob.text.length === 2);
      assert.deepEqual((await stage.writers()).sort(), ["ann", "bob"]);
      assert.equal(bob.doc.getMap("meta").size, 0);
    });
  }

  test("bytes that are no update close their sender", async (t) => {
    const stage = stageFor(t);
    const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
    ann.provider.documentUpdateHandler(Uint8Array.of(9, 9, 9), null);
    await ann.isTold("invalid_patch");
    assert.deepEqual(await stage.entries(), []);
  });

  test("a wrong key, or a document of another format, is refused by its cause", async (t) => {
    const stage = stageFor(t);
    await stage
      .editor(await stage.hocuspocus({ apiKey: "wrong" }), "ann")
      .isTold("unauthenticated");
    await stage.call("PUT", "", { format: "text", snapshot: "" });
    await stage.editor(await stage.hocuspocus(), "ann").isTold("wrong_format");
  });
}
