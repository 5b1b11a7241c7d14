// What a user does in one go, at places that are drawn at random.

import type { Choices, Editor } from "../drivers/index.ts";
import type { Session } from "./session.ts";

/** Each user types only these letters, so a letter tells who wrote it. Spaces tell nothing. */
export const ALPHABETS = { ann: "abcdefghijklmnopqrstuvwxyzé🌊", bo: "ABCDEFGHIJKLMNOPQRSTUVWXYZ語𝔛" };
export type User = keyof typeof ALPHABETS;

/** A document that is longer than this loses a large part. */
const LONGEST = 700;

export function actions(session: Session, user: User, below: Choices["below"]) {
  const letters = [...ALPHABETS[user]];
  const other = user === "ann" ? "bo" : "ann";
  const word = () => Array.from({ length: 2 + below(6) }, () => letters[below(letters.length)]).join("");
  const phrase = () => Array.from({ length: 1 + below(5) }, () => `${word()} `).join("");
  const act = (action: string, change: (editor: Editor) => unknown) => session.act(user, action, change);
  const text = () => session.text;

  /** The nearest offset that is not inside a surrogate pair. */
  const whole = (at: number) => Math.min(at - Number(/[\udc00-\udfff]/.test(text()[at] ?? "")), text().length);
  const lineStart = () => {
    const starts = [0, ...[...text().matchAll(/\n/g)].map(({ index }) => index + 1)];
    return starts[below(starts.length)];
  };
  const place = () => (below(3) ? whole(below(text().length + 1)) : lineStart());
  function select(from: number, length = 0) {
    const to = whole(from + length);
    act("select", (editor) => editor.select(from, to));
    return [from, to];
  }
  const selectSome = () => select(place(), 2 + below(below(4) ? 12 : 60));
  const repeat = (times: number, step: () => unknown) => Array.from({ length: times }, step);

  function cutAndPaste() {
    selectSome();
    let paste = () => {};
    if (!act("cut", (editor) => (paste = editor.cut()))) return;
    if (below(3) === 0) actions(session, other, below).typeKeys();
    session.editor(user).pause();
    select(place());
    act("paste", paste);
  }

  function drag() {
    const [from, to] = selectSome();
    const target = place();
    if (from < to && (target < from || target > to)) act("drag", (editor) => editor.drag(target));
  }

  function undo() {
    const steps = 1 + below(3);
    repeat(steps, () => act("undo", (editor) => editor.undo()));
    repeat(below(steps + 1), () => act("redo", (editor) => editor.redo()));
  }

  function typeKeys() {
    select(place());
    for (const key of `${word()} `) act("key", (editor) => editor.type(key));
  }

  const at = (choose: () => unknown, action: string, change: (editor: Editor) => unknown) => () => {
    choose();
    act(action, change);
  };
  const backspaces = () => repeat(1 + below(4), () => act("backspace", (editor) => editor.backspace()));
  /** By the name of the last entry that each makes: how often it is drawn, and what it does. */
  const edits: Record<string, [weight: number, edit: () => unknown]> = {
    key: [3, typeKeys],
    phrase: [7, at(() => select(place()), "phrase", (editor) => editor.type(phrase()))],
    replace: [2, at(selectSome, "replace", (editor) => editor.type(word()))],
    delete: [1, at(selectSome, "delete", (editor) => editor.backspace())],
    backspace: [1, () => select(place()) && backspaces()],
    join: [2, at(() => select(lineStart()), "join", (editor) => editor.backspace())],
    split: [2, at(() => select(place()), "split", (editor) => editor.enter())],
    paste: [2, cutAndPaste],
    drag: [2, drag],
    redo: [3, undo],
  };
  const weighted = Object.values(edits).flatMap(([weight, edit]) => Array<typeof edit>(weight).fill(edit));

  return {
    typeKeys,
    edits: Object.keys(edits),
    anyEdit() {
      if (text().length <= LONGEST) return weighted[below(weighted.length)]();
      select(whole(below(LONGEST / 2)), LONGEST / 2);
      act("delete", (editor) => editor.backspace());
    },
    /** An edit or a command. Most commands apply only in some places, so several are tried. */
    named(name: string) {
      if (name in edits) return edits[name][1]();
      for (let tries = 0; tries < 50; tries++) {
        select(place(), below(2) ? 0 : 1 + below(below(5) ? 10 : 40));
        if (act(name, (editor) => editor.commands[name]({ below, word }))) return;
      }
    },
  };
}
