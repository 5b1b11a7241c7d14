// Restores versions of random histories under two open editors, and reports where an editor then
// shows anything else than that version.

import { isDeepStrictEqual } from "node:util";
import { type EditorName, load } from "../drivers/index.ts";
import { answer, seeded } from "../harness.ts";
import { generate } from "../histories/generate.ts";
import { Room } from "../room.ts";
import type { Server } from "../server.ts";

interface Input extends Server {
  editor: EditorName;
  seeds: number[];
  actions: number;
  restores: number;
}

await answer(async (input: Input) => {
  const driver = await load(input.editor);
  const [wrong, choices] = [[] as unknown[], { below: () => 0, word: () => "link" }];
  let checked = 0;

  async function check(room: Room, seq: number, name: string) {
    const expected = room.shown(seq);
    await room.restore(seq);
    const shown = [...room.editors.map((editor) => editor.json()), room.shown(room.log.length)];
    const other = shown.findIndex((json) => !isDeepStrictEqual(json, expected));
    if (other >= 0) wrong.push({ name, seq, editor: other, expected, shown: shown[other] });
    checked++;
    return other < 0;
  }

  // A link goes back into the middle of a run of text, in an update that also deletes.
  const room = new Room(input, `${input.editor}-link`, driver);
  room.join();
  const [editor] = room.editors;
  const step = (from: number, to: number, change: () => unknown) => {
    editor.select(from, to);
    change();
    room.settle();
  };
  step(0, 0, () => editor.type("Hello link world"));
  step(11, 16, () => editor.commands.bold(choices));
  step(6, 10, () => editor.commands.link(choices));
  const linked = room.log.length;
  step(6, 10, () => editor.commands.unlink(choices));
  step(11, 11, () => editor.type("big "));
  await check(room, linked, "link");
  room.close();

  for (const seed of input.seeds) {
    const { versions } = await generate(input.editor, seed, input.actions);
    const [room, { below }] = [new Room(input, `${input.editor}-${seed}`, driver), seeded(seed)];
    room.log.push(...versions);
    room.join();
    // Without Yjs, a sync server would have to merge what two editors write in reply.
    if (driver.format === "yjs") room.join();
    // An early version may be empty, which each editor fills in its own way.
    const first = versions.findIndex(({ text }) => text.trim() !== "") + 1;
    for (let seq = versions.length, count = 0; count < input.restores; count++) {
      const far = first + below(room.log.length - first + 1);
      seq = below(3) ? Math.max(first, seq - 1 - below(12)) : far;
      if (!(await check(room, seq, `seed ${seed}, restore ${count}`))) break;
    }
    room.close();
  }
  return { checked, wrong };
});
