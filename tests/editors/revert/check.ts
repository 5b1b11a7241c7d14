// What holds after every revert.

import { deepStrictEqual } from "node:assert";
import { lines } from "../content/read.ts";
import type { Driver } from "../drivers/index.ts";
import { plain } from "../harness.ts";
import type { Room } from "../room.ts";

/** Throws unless the open editor follows, and has a valid document. Gives its text. */
export async function checkedRevert(room: Room, driver: Driver, of: Parameters<Room["revert"]>[0]) {
  const [editor] = room.editors;
  const { headSeq } = await room.revert(of);
  const at = `&seq=${headSeq}`;
  deepStrictEqual(lines(editor.text()), lines(await room.stored.content("text", at)), "the open editor has other text");
  deepStrictEqual(plain(editor.json()), plain(room.shown(room.log.length)), "a new editor shows something else");
  const json = JSON.parse(await room.stored.content("json", at));
  if (json !== null) driver.load([json]);
  return editor.text();
}
