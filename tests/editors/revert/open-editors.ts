// Reverts an agent's runs under an open editor, and reports what then is wrong.

import { deepStrictEqual, strictEqual } from "node:assert";
import { lines } from "../content/read.ts";
import { type EditorName, load } from "../drivers/index.ts";
import { answer, seeded } from "../harness.ts";
import { history } from "../histories/cached.ts";
import type { Version } from "../histories/session.ts";
import { Room } from "../room.ts";
import type { Entry, Server } from "../server.ts";
import { assertShows, checkedRevert, letters } from "./check.ts";
import { wrongLetters } from "./letters.ts";
import { play, scenes } from "./scenes.ts";

interface Input extends Server {
  editor: EditorName;
  seeds: number[];
  actions: number;
  /** In each history, of each of the two kinds. */
  reverts: number;
}

/** The most entries from the first that is undone to the head. */
const LONGEST = 24;

const isByAgent = ({ userId, action }: Version) => userId === "bo" && !["open", "tidy"].includes(action);

await answer(async (input: Input) => {
  const [driver, wrong] = [await load(input.editor), [] as unknown[]];
  let checked = 0;

  async function check(name: string, log: Entry[], test: (room: Room) => Promise<void>) {
    const room = new Room(input, `${input.editor}-${name}`, driver);
    room.log.push(...log);
    room.join();
    await test(room).catch((error) => wrong.push({ name, error: error.message, actual: error.actual, expected: error.expected }));
    room.close();
    checked++;
  }

  const { editor } = driver.join([]);
  for (const [name, scene] of scenes(editor)) {
    await check(name, [], async (room) => {
      const [expected, text] = [play(scene, room), await checkedRevert(room, driver, { agent: "writer" })];
      // Without blocks, what the user typed in the agent's line joins another line.
      const joinsLines = name in editor.commands && /quill|codemirror/.test(input.editor);
      if (joinsLines) strictEqual(letters(text), letters(expected));
      else deepStrictEqual(lines(text), lines(expected));
      const spans: { text: string; userId: string | null }[] = JSON.parse(await room.stored.call("GET", "/blame")).spans;
      const misattributed = spans.filter((span) => span.userId !== "ann" && span.text.trim() !== "");
      deepStrictEqual(misattributed, [], "text has lost its writer");
    });
  }
  editor.close();

  for (const seed of input.seeds) {
    const [{ versions }, { below }] = [await history(input.editor, seed, input.actions), seeded(seed)];
    const log = versions.map((version) => ({ ...version, agent: isByAgent(version) ? "writer" : undefined }));
    // An early version may be empty, which each editor fills in its own way.
    const first = versions.findIndex(({ text }) => text.trim() !== "") + 1;
    for (let count = 0; count < input.reverts; count++) {
      const from = first + below(versions.length - first);
      const head = Math.min(versions.length, from + 1 + below(LONGEST));
      await check(`${seed}-${count}-agent-${from}-${head}`, log.slice(0, head), async (room) => {
        const text = await checkedRevert(room, driver, { agent: "writer", from });
        const fault = wrongLetters(versions[from - 1].text, versions.slice(from, head), isByAgent, text);
        if (fault) throw Object.assign(new Error(fault), { actual: text });
      });
      await check(`${seed}-${count}-all-${from}-${head}`, log.slice(0, head), async (room) => {
        await checkedRevert(room, driver, { from });
        assertShows(room, from, "it is not the version before the run");
      });
    }
  }
  return { checked, wrong };
});
