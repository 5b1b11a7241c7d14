// A seeded history of two users in one of the real editors.

import { type EditorName, load } from "../drivers/index.ts";
import { seeded } from "../harness.ts";
import { ALPHABETS, actions, type User } from "./actions.ts";
import { Session } from "./session.ts";

const MOST_NEW_LINES = 100;

/** The characters of `all` that are left when each of `taken` takes one away. */
function without(all: Iterable<string>, taken: Iterable<string>) {
  const left = [...all];
  for (const character of taken) {
    const index = left.indexOf(character);
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}

/** Why an entry is no fair test, if it is not. */
function flaw(session: Session, seq: number) {
  const { userId, action } = session.versions[seq - 1];
  const text = (seq: number) => session.versions[seq - 1]?.text ?? "";
  const isForeign = (letter: string) => ALPHABETS[userId === "ann" ? "bo" : "ann"].includes(letter);
  if (/\p{Surrogate}/u.test(text(seq))) return "the editor split a character";
  const added = without(text(seq), text(seq - 1));
  // That is what a key does, so no log could tell it from typing.
  if (added.length === 1 && added.some(isForeign)) return "one letter came back";
  if (added.some(isForeign) && !["paste", "undo", "redo"].includes(action)) return "the editor copied text";
  if (action === "paste") {
    // Lexical copies a mention at the edge of a selection, and does not cut it. The log is then that
    // of a user who pastes a copy, which is theirs whatever its alphabet.
    const cut = session.versions.slice(0, seq).findLastIndex((version) => version.action === "cut") + 1;
    if (without(added, without(text(cut - 1), text(cut))).some(isForeign)) return "the editor pasted more than it cut";
  }
  // When cells of different rows get mixed, Quill makes a row of each and fills them all. The table
  // then grows with each such edit, until one action takes minutes.
  if (added.filter((it) => it === "\n").length > MOST_NEW_LINES) return "the editor added too many cells";
  if (!session.isStored(seq)) return "the editor shows what it did not store";
}

/**
 * `count` actions that each changed the document. An action is left out, and counted in `dropped`,
 * where the editor throws, the two editors come to differ, or it has a `flaw`.
 */
export async function generate(editor: EditorName, seed: number, count: number) {
  const { below, pick } = seeded(seed);
  const driver = await load(editor);
  const session = new Session(driver, Object.keys(ALPHABETS));
  const { versions } = session;
  const commands = Object.keys(session.editor("ann").commands);
  const dropped: Record<string, number> = {};
  // What has not happened yet takes turns, so that a short history has everything too.
  const due = [...commands, ...actions(session, "ann", below).edits];
  due.push(...due.splice(0, below(due.length)));

  for (let done = 0, tried = 0; done < count; tried++) {
    if (tried > 3 * count + 20) throw new Error(`${editor} drops most actions: ${JSON.stringify(dropped)}`);
    const [user, start] = [pick<User>(["ann", "bo"]), versions.length];
    try {
      const { anyEdit, named } = actions(session, user, below);
      const missed = due.filter((name) => !versions.some(({ action }) => action === name));
      if (done < 6) named("phrase");
      else if (missed.length > 0 && below(missed.length > 2 ? 4 : 2) > 0) {
        due.push(...due.splice(due.indexOf(missed[0]), 1));
        named(missed[0]);
        // The document may have no place for it yet.
        if (versions.length === start) named(pick(["phrase", "split"]));
      } else if (below(5) < 3) anyEdit();
      else named(pick(commands));
      for (const each of Object.keys(ALPHABETS)) session.editor(each).pause();
      if (!session.agrees()) throw new Error("the editors differ");
      for (let seq = start + 1; seq <= versions.length; seq++) {
        const reason = flaw(session, seq);
        if (reason) throw new Error(reason);
      }
      done += Number(versions.length > start);
    } catch (error) {
      const reason = String(error).slice(0, 80);
      dropped[reason] = (dropped[reason] ?? 0) + 1;
      session.reload(start);
    }
  }
  session.close();
  // As text, since the order of a schema's marks counts.
  const [format, snapshot] = [driver.format, JSON.stringify(driver.snapshot)];
  return { editor, seed, format, snapshot, alphabets: ALPHABETS, commands, dropped, versions };
}
