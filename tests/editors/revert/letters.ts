// Which letters a revert must leave, worked out from the editor's text before and after each entry.

import { ALPHABETS } from "../histories/actions.ts";
import type { Version } from "../histories/session.ts";

/** After these, letters may stand in another order. */
const MOVES = ["paste", "drag", "moveBlock", "undo", "redo", "mergeCells", "outdent", "tidy"];
const UNDOS = ["undo", "redo", "tidy"];
const CELL_REMOVALS = ["deleteRow", "deleteColumn", "mergeCells"];

const count = (text: string, letter: string) => text.split(letter).length - 1;
const lettersOf = (text: string, alphabet: string) => [...text].filter((letter) => alphabet.includes(letter));

function isWithin(some: string[], all: string[]) {
  return all.reduce((found, letter) => found + Number(some[found] === letter), 0) === some.length;
}

/**
 * What is wrong with `result`, if anything. `versions` come after the text `start`, and those that
 * are undone are all by `bo`.
 */
export function wrongLetters(start: string, versions: Version[], isUndone: (version: Version) => boolean, result: string) {
  const texts = [start, ...versions.map(({ text }) => text)];
  for (const letter of ALPHABETS.ann + ALPHABETS.bo) {
    let [kept, undone, mostUndone] = [count(start, letter), 0, 0];
    let [removedSince, doubtful, removedByUndone] = [0, 0, 0];
    for (const [index, version] of versions.entries()) {
      const added = count(version.text, letter) - count(texts[index], letter);
      if (isUndone(version)) {
        undone += added;
        mostUndone = Math.max(mostUndone, undone);
        removedByUndone += Math.max(-added, 0);
        continue;
      }
      kept += added;
      removedSince += Math.max(-added, 0);
      // An undo in Yjs can bring back what the agent removed, or a copy of what the agent wrote.
      if (UNDOS.includes(version.action)) doubtful += Math.max(added, 0);
      // What the agent removed from a cell does not come back once the cell is gone.
      if (CELL_REMOVALS.includes(version.action)) doubtful += removedByUndone;
    }
    // A letter that a kept entry removed may be one that an undone entry added.
    const most = kept + Math.min(removedSince, ALPHABETS.bo.includes(letter) ? removedSince : mostUndone);
    const left = count(result, letter);
    if (left < kept - doubtful || left > most) return `${left} of ${letter}, not ${kept - doubtful} to ${most}`;
  }
  const hasMoves = versions.some((version) => isUndone(version) && MOVES.includes(version.action));
  const [before, after] = [texts[versions.length], result].map((text) => lettersOf(text, ALPHABETS.ann));
  if (!hasMoves && !isWithin(before, after)) return "the other's letters changed their order";
}
