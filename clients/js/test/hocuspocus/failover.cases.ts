// The database loses commits while editors stay open.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import * as Y from "yjs";

import type { Rewind } from "../backup.ts";
import { waitFor } from "../server.ts";
import { docWith, type Editor } from "./editor.ts";
import { isStream, isWrite } from "./relay.ts";
import { call, type Stage } from "./stage.ts";

/** Appends each letter as `bob`, past every Hocuspocus node. */
async function appendElsewhere(stage: Stage, letters: string): Promise<void> {
  const entries = [...letters].map((letter) => {
    const update = Buffer.from(Y.encodeStateAsUpdate(docWith(letter))).toString("base64");
    return { clientId: "elsewhere", userId: "bob", patches: [update] };
  });
  if (letters) await stage.call("POST", "/entries", { entries });
}

async function typeEach(editor: Editor, letters: string): Promise<void> {
  for (const letter of letters) {
    editor.type(letter);
    await editor.saved();
  }
}

/** Waits until the log and each editor have one text, made of `letters`. Gives each one's author. */
async function settled(stage: Stage, editors: Editor[], letters: string) {
  const sorted = (text: string) => [...text].sort().join("");
  const blame = await waitFor(`all have ${letters}`, async () => {
    const spans = await stage.blame().catch(() => []);
    const text = spans.map(([, text]) => text).join("");
    return sorted(text) === sorted(letters) && editors.every((each) => each.text === text) && spans;
  });
  for (const { reasons } of editors) assert.deepEqual(reasons, []);
  const authors = (blame || []).flatMap(([user, text]) => [...text].map((each) => [each, user]));
  return Object.fromEntries(authors);
}

/** Each stage has a tenant of its own. */
export function failover(
  stageFor: (t: TestContext) => Promise<Stage>,
  backUp: (stage: Stage) => Promise<Rewind>,
) {
  /** The log has `k`. The failover keeps that, and has `others` after it. */
  async function prepare(stage: Stage, others: string): Promise<Rewind> {
    await stage.call("PUT", "", { format: "yjs", snapshot: "" });
    await appendElsewhere(stage, "k");
    const rewind = await backUp(stage);
    await appendElsewhere(stage, others);
    const failOver = await backUp(stage);
    await rewind();
    return failOver;
  }

  test("editors follow a redaction and go on, and none brings the passage back", async (t) => {
    const stage = await stageFor(t);
    const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
    const bob = await stage.editor(await stage.hocuspocus(), "bob").saved();
    await typeEach(ann, "a1234z");
    await settled(stage, [ann, bob], "a1234z");
    await call(stage.tenant, "POST", "/erasures", {
      kind: "passage",
      id: stage.name,
      text: "1234",
    });
    await settled(stage, [ann, bob], "az");
    await typeEach(bob, "b");
    await typeEach(ann, "c");
    assert.deepEqual(await settled(stage, [ann, bob], "azbc"), {
      a: "ann",
      z: "ann",
      b: "bob",
      c: "ann",
    });
    const request = { text: "1234", history: true };
    assert.deepEqual(
      (await call<{ items: unknown[] }>(stage.tenant, "POST", "/search", request)).items,
      [],
    );
    assert.deepEqual(stage.errors, []);
  });

  // The other history ends before the lost one, where it did, or after it.
  for (const others of ["1", "12", "123"]) {
    test(`idle editors on two nodes keep two lost edits, and get ${others.length} of the other history`, async (t) => {
      const stage = await stageFor(t);
      const failOver = await prepare(stage, others);
      const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
      const cy = await stage.editor(await stage.hocuspocus(), "cy").saved();
      await typeEach(ann, "ab");
      await cy.sees(ann.text);
      await failOver();
      await settled(stage, [ann, cy], `kab${others}`);
      await typeEach(cy, "c");
      const { a, b, c, k } = await settled(stage, [ann, cy], `kabc${others}`);
      assert.deepEqual([a, b, c, k], [null, null, "cy", "bob"]);
      assert.match(stage.errors.join(), /has lost entries/);
    });
  }

  test("a node with no stream finds out at its next append", async (t) => {
    const stage = await stageFor(t);
    const failOver = await prepare(stage, "12");
    const relay = await stage.relay();
    relay.drops = isStream;
    const ann = await stage.editor(await stage.hocuspocus({ url: relay.url }), "ann").saved();
    await typeEach(ann, "ab");
    await failOver();
    await typeEach(ann, "c");
    const { a, c } = await settled(stage, [ann], "kabc12");
    assert.deepEqual([a, c], [null, "ann"]);
  });

  for (const others of ["", "123"]) {
    test(`edits that were lost before the stream saw them are kept, with ${others.length} in their place`, async (t) => {
      const stage = await stageFor(t);
      const failOver = await prepare(stage, others);
      const relay = await stage.relay();
      let hasFailedOver = false;
      relay.precedes = async (request) => {
        if (isStream(request)) await waitFor("the failover", () => hasFailedOver);
      };
      const ann = await stage.editor(await stage.hocuspocus({ url: relay.url }), "ann").saved();
      await typeEach(ann, "ab");
      await failOver();
      hasFailedOver = true;
      await settled(stage, [ann], `kab${others}`);
    });
  }

  test("a node that has lost many races notices a failover too", async (t) => {
    const stage = await stageFor(t);
    const failOver = await prepare(stage, "12345");
    const relay = await stage.relay();
    relay.drops = isStream;
    const ann = await stage.editor(await stage.hocuspocus({ url: relay.url }), "ann").saved();
    await typeEach(ann, "a");
    const rivals = [..."xyz"];
    relay.precedes = async (request) => {
      if (!isWrite(request)) return;
      if (request.body.includes('"seq"')) await appendElsewhere(stage, rivals.shift() ?? "");
      else await failOver();
    };
    await typeEach(ann, "b");
    await settled(stage, [ann], "kabxyz12345");
  });

  test("a document that the database has lost is created again, and no editor is told erased", async (t) => {
    const stage = await stageFor(t);
    const failOver = await backUp(stage);
    const ann = await stage.editor(await stage.hocuspocus(), "ann", docWith("a")).saved();
    const cy = await stage.editor(await stage.hocuspocus(), "cy").saved();
    await failOver();
    await settled(stage, [ann, cy], "a");
    await typeEach(cy, "c");
    await typeEach(ann, "b");
    assert.deepEqual(await settled(stage, [ann, cy], "abc"), { a: null, b: "ann", c: "cy" });
  });

  test("an erased tenant's document does not go to the tenant of its next key", async (t) => {
    const [stage, next] = [await stageFor(t), await stageFor(t)];
    let { apiKey } = stage.tenant;
    const server = await stage.hocuspocus({ apiKey: () => apiKey });
    const ann = await stage.editor(server, "ann", docWith("Secret")).saved();
    ({ apiKey } = next.tenant);
    await stage.operate("PATCH", "", { suspended: true });
    await stage.operate("DELETE", "", undefined);
    await ann.isTold("erased");
    assert.deepEqual((await call<{ items: [] }>(next.tenant, "GET", "/docs")).items, []);
  });
}
