// Edits that a program makes on a user's behalf, and reverting them.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Server } from "@hocuspocus/server";
import type * as Y from "yjs";

import { docWith } from "./editor.ts";
import type { Stage, Stager } from "./stage.ts";

const append = (words: string) => (doc: Y.Doc) =>
  doc.getText("text").insert(doc.getText("text").length, words);

/** The user, the agent and the client of each entry. Clients are numbered as they first appear. */
async function authors(stage: Stage) {
  const entries = await stage.entries();
  const clients = [...new Set(entries.map(({ clientId }) => clientId))];
  return entries.map(({ userId, agent, clientId }) => [userId, agent, clients.indexOf(clientId)]);
}

async function run({ hocuspocus }: Server, stage: Stage, context: object, ...edits: string[]) {
  const direct = await hocuspocus.openDirectConnection(stage.name, context);
  for (const words of edits) await direct.transact(append(words));
  await direct.disconnect();
}

export function agents(stageFor: Stager) {
  test("an agent's connection is one run, unless its context names the run", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus(
      {},
      { onAuthenticate: async (it) => JSON.parse(it.token) },
    );
    const helper = { userId: "ann", agent: "helper" };
    const resumed = { ...helper, runId: "run-7" };
    for (const context of [helper, helper, resumed, resumed, { userId: "bob", runId: "run-7" }]) {
      const editor = await stage.editor(server, JSON.stringify(context)).saved();
      editor.type("a");
      await editor.saved();
    }
    assert.deepEqual(await authors(stage), [
      ["ann", "helper", 0],
      ["ann", "helper", 1],
      ["ann", "helper", 2],
      ["ann", "helper", 2],
      ["bob", undefined, 3],
    ]);
    assert.equal((await stage.entries())[2].clientId, "run-7");
  });

  test("an agent's direct connections are runs of their own, even with one context", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const context = { userId: "ann", agent: "helper" };
    const open = () => server.hocuspocus.openDirectConnection(stage.name, context);
    const directs = [await open(), await open()];
    await Promise.all([0, 1, 0].map((at) => directs[at].transact(append(`${at}`))));
    for (const direct of directs) await direct.disconnect();
    await run(server, stage, { userId: "bob", agent: { keepAlive: true } }, "!");
    assert.deepEqual(await authors(stage), [
      ["ann", "helper", 0],
      ["ann", "helper", 1],
      ["ann", "helper", 0],
      ["bob", undefined, 2],
    ]);
  });

  test("the agent and runId options say which agent edits, and in which run", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus({
      agent: (context) => Object(context).bot,
      runId: (context) => Object(context).job,
    });
    await run(server, stage, { bot: "helper", job: 7, agent: "other" }, "Hi");
    const [{ clientId, agent }] = await stage.entries();
    assert.deepEqual([clientId, agent], ["7", "helper"]);
  });

  test("a revert of an agent's run reaches open editors, and keeps what they typed", async (t) => {
    const stage = stageFor(t);
    const server = await stage.hocuspocus();
    const ann = await stage.editor(server, "ann", docWith("Hi")).saved();
    const context = { userId: "ann", agent: "helper" };
    await run(server, stage, context, " th", "ere");
    await run(server, stage, context, ".");
    await ann.sees("Hi there.");
    ann.type("!", 5);
    await ann.saved();
    const { clientId } = (await stage.entries())[1];
    await stage.call("POST", "/revert", { of: { clientId }, userId: "bob" });
    await ann.sees("Hi!.");
    ann.type("?");
    await ann.saved();
    assert.deepEqual(await stage.writers(), ["ann", "ann", "ann", "ann", "ann", "bob", "ann"]);
    await stage.editor(await stage.hocuspocus(), "bob").sees("Hi!.?");
  });
}
