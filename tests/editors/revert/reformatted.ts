// An agent rewrites a word and adds a line. A user types inside both, and then formats it all.

import { deepStrictEqual } from "node:assert";
import { lines } from "../content/read.ts";
import type { Driver, Editor } from "../drivers/index.ts";
import type { Room } from "../room.ts";
import { checkedRevert } from "./check.ts";

const COMMANDS = ["bold", "link", "heading", "quote", "codeBlock", "bulletList", "taskList", "align", "moveBlock"];
const CHOICES = { below: () => 0, word: () => "word" };

export const commandsOf = ({ commands }: Editor) => COMMANDS.filter((name) => name in commands);

export async function revertAfter(command: string, room: Room, driver: Driver) {
  const [editor] = room.editors;
  const place = (words: string) => editor.text().indexOf(words);
  function edit(agent: string | undefined, from: number, to: number, ...changes: (() => unknown)[]) {
    for (const change of [() => editor.select(from, to), ...changes]) {
      change();
      room.settle({ userId: "ann", agent });
    }
  }
  const typed = (text: string) => () => editor.type(text);

  edit(undefined, 0, 0, typed("the ferry sails at noon"), editor.enter, typed("tickets are sold on board"));
  edit("writer", place("ferry"), place(" sails"), typed("STEAMSHIP"));
  edit("writer", place("\n"), place("\n"), editor.enter, typed("DOGSWELCOME"));
  edit(undefined, place("SHIP"), place("SHIP"), typed("boat"));
  edit(undefined, place("WELCOME"), place("WELCOME"), typed("and cats"));
  edit(undefined, place(command === "moveBlock" ? "DOGS" : "he "), place(command === "moveBlock" ? "COME" : " board"), () =>
    editor.commands[command](CHOICES),
  );

  const expected = editor.text().replace("STEAM", "ferry").replace(/[A-Z]/g, "");
  const text = await checkedRevert(room, driver, { agent: "writer" });
  // The agent's line break goes too, unless the user's command has made another in its place.
  deepStrictEqual(lines(text).join(""), lines(expected).join(""));
}
