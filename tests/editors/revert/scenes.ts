// Short stories of an agent, who types capitals, and a user. Each gives the text that a revert must leave.

import type { Editor } from "../drivers/index.ts";
import type { Room } from "../room.ts";

const COMMANDS = ["bold", "link", "heading", "quote", "codeBlock", "bulletList", "taskList", "align", "moveBlock"];
const LINES = ["the ferry sails at noon", "tickets are sold on board", "dogs must stay on the deck at all times"];
const [FIRST, SECOND, THIRD] = LINES;

function writer(room: Room, agent?: string) {
  const [editor] = room.editors;
  /** `place` is some of the text, with `[` and `]` around the selection or `|` at the cursor. */
  return (place: string, ...changes: (string | ((editor: Editor) => unknown))[]) => {
    const [before, selected, after = ""] = place.replace("|", "[]").split(/[[\]]/);
    const start = editor.text().indexOf(before + selected + after);
    if (start < 0) throw new Error(`no ${place} in ${editor.text()}`);
    const select = () => editor.select(start + before.length, start + before.length + selected.length);
    for (const change of [select, ...changes]) {
      if (typeof change === "string") editor.type(change);
      else change(editor);
      room.settle({ userId: "ann", agent });
    }
  };
}

type Writer = ReturnType<typeof writer>;
type Scene = (agent: Writer, user: Writer, editor: Editor) => string[];

const enter = (editor: Editor) => editor.enter();
const backspace = (editor: Editor) => editor.backspace();
const command = (name: string) => (editor: Editor) => editor.commands[name]({ below: () => 0, word: () => "word" });

const STORIES: Record<string, Scene> = {
  "typing-after-a-join"(agent, user) {
    agent("|tickets", backspace);
    user("are |sold", "only ");
    user("board|", " too");
    return [FIRST, "tickets are only sold on board too", THIRD];
  },
  "typing-after-a-split"(agent, user) {
    agent("tickets are |", enter, "NOT ");
    user("on |board", "the ");
    return [FIRST, "tickets are sold on the board", THIRD];
  },
  "a-split-before-deleted-words"(agent, user) {
    agent("sold[ on] board", backspace);
    user("tickets |are", enter);
    return [FIRST, "tickets ", "are sold on board", THIRD];
  },
  "a-join-before-deleted-words"(agent, user) {
    agent("[sold]", "FREE");
    user("|tickets", backspace);
    return [FIRST + SECOND, THIRD];
  },
  "typing-before-a-deleted-line"(agent, user) {
    agent(`[\n${SECOND}]`, backspace);
    user("noon|", " daily");
    return [`${FIRST} daily`, SECOND, THIRD];
  },
  "typing-in-moved-words"(agent, user) {
    agent("[are sold on ]", (editor) => editor.drag(editor.text().indexOf("times")));
    user("are |sold", "only ");
    return [FIRST, "tickets are only sold on board", THIRD];
  },
  "a-move-around-replaced-words"(agent, user) {
    agent("[sold]", "FREE");
    user("[ are FREE on ]", (editor) => editor.drag(editor.text().indexOf(" times")));
    return [FIRST, "ticketsboard", "dogs must stay on the deck at all are sold on  times"];
  },
};

/** The user types inside a word and a line of the agent's, and then formats both. */
const reformatted = (name: string): Scene => (agent, user, editor) => {
  agent("[ferry]", "STEAMSHIP");
  agent("noon|", enter, "BIKESWELCOME");
  user("|SHIP", "boat");
  user("|WELCOME", "and cats");
  user(name === "moveBlock" ? "[BIKES]" : `t[${editor.text().split(" board")[0].slice(1)}]`, command(name));
  return [editor.text().replace("STEAM", "ferry").replace(/[A-Z]/g, "")];
};

export function scenes({ commands }: Editor) {
  const formats = COMMANDS.filter((name) => name in commands).map((name) => [name, reformatted(name)] as const);
  return [...Object.entries(STORIES), ...formats];
}

export function play(scene: Scene, room: Room) {
  const user = writer(room);
  user("|", FIRST, enter, SECOND, enter, THIRD);
  return scene(writer(room, "writer"), user, room.editors[0]).join("\n");
}
