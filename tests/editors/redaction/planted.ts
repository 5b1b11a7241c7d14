// Plants a marker in a random history, finds it and redacts it under open editors. It throws where
// anything but the marker has changed.

import assert from "node:assert/strict";
import { type EditorName, load } from "../drivers/index.ts";
import { answer, seeded } from "../harness.ts";
import { history } from "../histories/cached.ts";
import { Room } from "../room.ts";
import type { Server } from "../server.ts";

interface Input extends Server {
  editor: EditorName;
  seed: number;
  actions: number;
  /** In letters that nobody else types. */
  marker: string;
  /** The operator's request that seals the tenant's logs. */
  seal: { path: string; key: string };
}

interface Place {
  kind: string;
  present: boolean;
  firstSeq: number | null;
  lastSeq: number | null;
  userId: string | null;
}

await answer(async ({ editor: name, seed, actions, marker, seal, ...server }: Input) => {
  const [driver, { below }, letters] = [await load(name), seeded(seed), new RegExp(`[${marker}]`, "g")];
  const room = new Room(server, name, driver);
  const { stored, log } = room;
  async function post(path: string, body: unknown, key = server.key) {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const reply = await fetch(server.url + path, { method: "POST", headers, body: JSON.stringify(body) });
    assert.ok(reply.ok, await reply.clone().text());
    return reply.json();
  }

  log.push(...(await history(name, seed, actions)).versions);
  room.join();
  if (driver.format === "yjs") room.join();
  const [editor] = room.editors;
  const act = (userId: string, [from, to]: number[], change: () => unknown) => {
    editor.select(from, to);
    change();
    room.settle({ userId });
    editor.pause();
  };
  const type = (userId: string, at: number, text: string) => act(userId, [at], () => editor.type(text));
  const span = (text: string) => [editor.text().indexOf(text), editor.text().indexOf(text) + text.length];
  /** A random place in plain text, which a mention's label is not, and outside what was planted before. */
  const somewhere = (userId: string, anchor: string) => {
    const text = editor.text();
    const pieces = [...text.matchAll(/«[^«]*«|»[^»]*»|./gsu)];
    type(userId, pieces[below(pieces.length)].index, anchor + anchor);
    return span(anchor)[1];
  };

  type("ann", somewhere("ann", "«"), marker);
  const pasted = log.length;
  type("bo", somewhere("bo", "»"), "WORDS");
  await room.save();
  await stored.call("PUT", "/versions/leaked", { seq: log.length });
  await stored.call("PUT", "/comments/c", { createdAt: 1, messages: [{ text: `is ${marker} a password?` }] });
  act("ann", span(marker), () => editor.backspace());

  const start = somewhere("bo", "¶");
  for (const [index, letter] of [...marker].entries()) {
    type("bo", start + index, letter);
    if (index !== 3) continue;
    await room.save();
    await post(seal.path, {}, seal.key);
  }
  const typed = log.length;
  // The test's links end with a number, and here with the marker.
  const choices = { below: () => marker as unknown as number, word: () => "link" };
  act("ann", [start + 2, start + 5], () => editor.commands.bold?.(choices));
  const stood = log.length;
  act("bo", span(marker), () => editor.backspace());
  await room.restore(stood);
  act("ann", span("WORDS"), () => editor.commands.link?.(choices));
  await room.save();
  await post(seal.path, {}, seal.key);
  type("bo", span("WORDS")[0] - 1, "LAST");
  await room.save();

  const head = log.length;
  async function everyVersion() {
    const versions: string[][] = [];
    for (let seq = 0; seq <= head; seq++) {
      const blame = JSON.stringify(JSON.parse(await stored.call("GET", `/blame?seq=${seq}`)).spans);
      versions.push([await stored.content("text", `&seq=${seq}`), await stored.content("json", `&seq=${seq}`), blame]);
    }
    return versions;
  }
  const [before, entries] = [await everyVersion(), await stored.entriesAfter(0)];
  const search = (history: boolean) => post("/v1/search", { text: marker, prefix: name, history });
  const [found] = (await search(true)).items;
  const places: Place[] = found.places;
  assert.deepEqual([found.present, found.firstSeq, found.lastSeq, found.userId], [true, pasted, head, "ann"]);
  const inText = places.filter(({ kind }) => kind === "text");
  for (const [seq, [text]] of before.entries()) {
    const isFound = inText.some(({ firstSeq, lastSeq }) => Number(firstSeq) <= seq && seq <= Number(lastSeq));
    assert.equal(isFound, text.includes(marker), `seq ${seq}: ${JSON.stringify(places)}`);
  }
  assert.ok(inText.some(({ firstSeq, userId }) => firstSeq === typed && userId === "bo"), JSON.stringify(places));
  const kinds = ["text", "thread", ...(editor.commands.link ? ["value"] : []), "version"];
  assert.deepEqual([...new Set(places.map(({ kind }) => kind))].sort(), kinds.sort());
  assert.deepEqual((await search(false)).items[0].places, places.filter(({ present }) => present));

  const shown = editor.text();
  await post("/v1/erasures", { kind: "passage", id: name, text: marker });
  for (const [seq, after] of (await everyVersion()).entries()) {
    assert.deepEqual(after, before[seq].map((it) => it.replace(letters, "█")), `seq ${seq}`);
  }
  const masked = await stored.entriesAfter(0);
  assert.equal(masked.length, head + 1);
  const authorship = (list: typeof entries) => list.slice(0, head).map(({ patches, ...rest }) => rest);
  assert.deepEqual(authorship(masked), authorship(entries));
  const decoded = (patch: unknown) => (driver.format === "yjs" ? Buffer.from(String(patch), "base64").toString() : JSON.stringify(patch));
  const count = (list: typeof entries) => list.flatMap(({ patches }) => patches.flatMap((patch) => decoded(patch).match(letters) ?? [])).length;
  assert.deepEqual([count(entries) > 2 * marker.length, count(masked)], [true, 0]);
  assert.deepEqual((await search(true)).items, []);

  await room.follow();
  for (const each of room.editors) {
    assert.equal(each.text(), shown.replace(marker, ""));
    assert.doesNotMatch(JSON.stringify(each.json()), new RegExp(`[█${marker}]`));
  }
  type("ann", span("¶")[1], "goes on");
  await room.save();
  const { editor: fresh } = driver.join((await stored.entriesAfter(0)).flatMap(({ patches }) => patches));
  for (const each of room.editors) assert.deepEqual(each.json(), fresh.json());
  assert.match(await stored.content("text"), /goes on/);
  fresh.close();
  room.close();
  return { versions: head };
});
