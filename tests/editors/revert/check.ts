// What holds after every revert.

import { deepStrictEqual, strictEqual } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import type { Driver } from "../drivers/index.ts";
import { plain } from "../harness.ts";
import type { Room } from "../room.ts";

export const letters = (text: string) => text.replaceAll("\n", "");
const withoutIds = (json: unknown) => JSON.parse(JSON.stringify(json), (key, value) => (key === "id" ? undefined : value));

/** Throws unless the open editor shows what a new one does on the version `seq`. */
export function assertShows(room: Room, seq: number, message: string) {
  const [editor] = room.editors;
  const [shown, expected] = [editor.json(), room.shown(seq)].map(plain);
  // Each editor fills an empty document in its own way.
  if (isDeepStrictEqual(shown, expected) || editor.text() === "") return;
  // BlockNote may leave a block without an id. Each editor then gives it one of its own.
  const isRandom = !isDeepStrictEqual(plain(room.shown(seq)), expected);
  deepStrictEqual(isRandom ? withoutIds(shown) : shown, isRandom ? withoutIds(expected) : expected, message);
}

/** Throws unless the open editor follows, and has a valid document. Gives its text. */
export async function checkedRevert(room: Room, driver: Driver, of: Parameters<Room["revert"]>[0]) {
  const [editor] = room.editors;
  const at = `&seq=${(await room.revert(of)).headSeq}`;
  strictEqual(letters(editor.text()), letters(await room.stored.content("text", at)), "the open editor has other text");
  assertShows(room, room.log.length, "a new editor shows something else");
  const json = JSON.parse(await room.stored.content("json", at));
  if (editor.text() !== "") driver.load([json]);
  return editor.text();
}
