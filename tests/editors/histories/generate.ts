// A seeded history of two users in one of the real editors.

import { type EditorName, load } from "../drivers/index.ts";
import { seeded } from "../harness.ts";
import { ALPHABETS, actions, type User } from "./actions.ts";
import { Session, type Version } from "./session.ts";

/** Whether an entry adds one letter of another user and nothing else, which is what a key does. */
function looksTyped(before: string, { userId, text }: Version) {
  const added = [...text];
  for (const character of before) {
    const index = added.indexOf(character);
    if (index >= 0) added.splice(index, 1);
  }
  return added.length === 1 && ALPHABETS[userId === "ann" ? "bo" : "ann"].includes(added[0]);
}

/**
 * `count` actions that each changed the document. An action is left out, and counted in `dropped`,
 * where the editor throws, the two editors come to differ, or no log could tell it from typing.
 */
export async function generate(editor: EditorName, seed: number, count: number) {
  const { below, pick } = seeded(seed);
  const session = new Session(await load(editor), Object.keys(ALPHABETS));
  const { versions } = session;
  const commands = Object.keys(session.editor("ann").commands);
  const dropped: Record<string, number> = {};
  // Taking the commands in turn puts a table before the commands that need one.
  let turn = below(commands.length);

  for (let done = 0, tried = 0; done < count; tried++) {
    if (tried > 3 * count + 20) throw new Error(`${editor} drops most actions: ${JSON.stringify(dropped)}`);
    const [user, start] = [pick<User>(["ann", "bo"]), versions.length];
    try {
      const { edit, command } = actions(session, user, below);
      if (done < 8 || below(5) < 3) edit();
      else command(below(3) ? commands[turn++ % commands.length] : pick(commands));
      for (const each of Object.keys(ALPHABETS)) session.editor(each).pause();
      if (!session.agrees()) throw new Error("the editors differ");
      if (versions.slice(start).some((version, index) => looksTyped(versions[start + index - 1]?.text ?? "", version))) {
        throw new Error("one letter came back");
      }
      done += Number(versions.length > start);
    } catch (error) {
      const reason = String(error).slice(0, 80);
      dropped[reason] = (dropped[reason] ?? 0) + 1;
      session.reload(start);
    }
  }
  session.close();
  return { editor, seed, alphabets: ALPHABETS, commands, dropped, versions };
}
