import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmod, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { TestServer, waitFor } from "../server.ts";
import type { Editor } from "./editor.ts";
import { Process } from "./process.ts";
import { random } from "./random.ts";
import { Stage } from "./stage.ts";

let folder: string;
let annals: TestServer;
before(async () => {
  folder = await mkdtemp(join(tmpdir(), "annals-crash-"));
  await chmod(folder, 0o755);
  annals = await TestServer.start({ ANNALS_DATA: join(folder, "data") });
});
after(async () => {
  await annals.stop();
  await rm(folder, { recursive: true, force: true, maxRetries: 10 });
});

test("two users type while Hocuspocus and Annals are killed, and each character keeps its author", async (t) => {
  const tenant = await annals.tenant();
  const stage = new Stage(t, tenant);
  const hocuspocus = await new Process(t, new URL("node.ts", import.meta.url), tenant).start();
  const ann = await stage.editor(`ws://${hocuspocus.host}`, "ann").saved();
  const bob = await stage.editor(`ws://${hocuspocus.host}`, "bob").saved();

  // No character is typed twice, so each one shows who typed it.
  const typedBy = new Map<string, string>();
  const deleted = new Set<string>();
  let typing = true;
  async function type(user: string, editor: Editor, seed: number) {
    for (const below = random(seed); typing; await sleep(5 + below(10))) {
      const { text } = editor;
      if (text && below(5) === 0) {
        const at = below(text.length);
        deleted.add(text.charAt(at));
        editor.delete(at, 1);
      } else {
        const character = String.fromCharCode(0x3400 + typedBy.size);
        typedBy.set(character, user);
        editor.type(character, below(text.length + 1));
      }
    }
  }
  const typed = (more: number, from = typedBy.size) =>
    waitFor("they have typed", () => typedBy.size >= from + more);
  const flowing = (from = typedBy.size) => {
    const hasNews = ({ text }: Editor, of: string) =>
      [...text].some(
        (character) => character.charCodeAt(0) >= 0x3400 + from && typedBy.get(character) === of,
      );
    return waitFor(
      "each sees what the other types",
      () => hasNews(ann, "bob") && hasNews(bob, "ann"),
    );
  };

  const typists = Promise.all([type("ann", ann, 1), type("bob", bob, 2)]);
  try {
    await flowing();
    await hocuspocus.kill();
    await hocuspocus.start();
    await flowing();

    await annals.kill();
    await typed(20);
    await annals.restart();
    await flowing();

    // Hocuspocus dies with edits that wait for Annals, and comes back before it.
    await annals.kill();
    await typed(20);
    await hocuspocus.kill();
    await hocuspocus.start();
    await annals.restart();
    await flowing();
  } finally {
    typing = false;
    await typists;
  }

  const expected = [...typedBy].filter(([character]) => !deleted.has(character));
  await waitFor("they agree", () => ann.text.length === expected.length && ann.text === bob.text);
  await Promise.all([ann.saved(), bob.saved()]);
  const blamed = (await stage.blame()).flatMap(([user, text]) =>
    [...text].map((character) => [character, user]),
  );
  assert.equal(blamed.map(([character]) => character).join(""), ann.text);
  assert.deepEqual(blamed.sort(), expected);
  t.diagnostic(`${typedBy.size} characters typed, ${deleted.size} deleted`);
});

test("an open document gives a database from a backup what it lost, in nobody's name", async (t) => {
  const stage = new Stage(t, await annals.tenant());
  const ann = await stage.editor(await stage.hocuspocus(), "ann").saved();
  const [data, backup] = [join(folder, "data"), join(folder, "backup")];
  ann.type("Kept, ");
  await ann.saved();
  await annals.stop();
  execFileSync("cp", ["-a", data, backup]);
  await annals.restart();
  ann.type("lost, ");
  await ann.saved();
  await annals.stop();
  await rm(data, { recursive: true });
  await rename(backup, data);
  await annals.restart();
  ann.type("new");
  await waitFor("all is stored", async () => (await stage.entries()).length === 3);
  assert.deepEqual(await stage.blame(), [
    ["ann", "Kept, "],
    [null, "lost, "],
    ["ann", "new"],
  ]);
});
