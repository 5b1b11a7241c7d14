// CodeMirror's changes as patches of the `text` format, and back.
//
// Both count UTF-16 units. CodeMirror counts any line break as one, so here only a line feed is a
// line break, and a carriage return is a character like any other.

import { ChangeSet, Text } from "@codemirror/state";

export interface TextPatch {
  at: number;
  delete?: number;
  insert?: string;
}

/** A `text` snapshot as a CodeMirror document with the same offsets. */
export const toText = (snapshot: string): Text => Text.of(snapshot.split("\n"));

function isInsidePair(doc: Text, at: number): boolean {
  return at > 0 && (doc.sliceString(at - 1, at + 1).codePointAt(0) ?? 0) > 0xffff;
}

/** The patches of one entry. `doc` is the document before the changes. */
export function toPatches(changes: ChangeSet, doc: Text): TextPatch[] {
  if (changes.length !== doc.length)
    throw new RangeError(`the changes are for a length of ${changes.length}, not ${doc.length}`);
  const patches: TextPatch[] = [];
  changes.iterChanges((from, to, at, _end, inserted) => {
    // Annals takes no offset inside a surrogate pair, so the other half is written again.
    const before = isInsidePair(doc, from) ? doc.sliceString(from - 1, from) : "";
    const after = isInsidePair(doc, to) ? doc.sliceString(to, to + 1) : "";
    const deleted = before.length + to - from + after.length;
    const insert = before + inserted.toString() + after;
    patches.push({
      at: at - before.length,
      ...(deleted > 0 && { delete: deleted }),
      ...(insert && { insert }),
    });
  });
  return patches;
}

/** An entry's patches as one change, to a document of that `length`. */
export function toChangeSet(patches: readonly TextPatch[], length: number): ChangeSet {
  let present = length;
  const sets = patches.map(({ at, delete: deleted, insert }) => {
    const change = { from: at, to: at + (deleted ?? 0), insert: toText(insert ?? "") };
    const set = ChangeSet.of(change, present);
    present = set.newLength;
    return set;
  });
  return sets.length === 0 ? ChangeSet.empty(length) : compose(sets);
}

/** By halves, since a restore may have many thousands of patches. */
function compose(sets: ChangeSet[]): ChangeSet {
  if (sets.length === 1) return sets[0];
  const half = sets.length >> 1;
  return compose(sets.slice(0, half)).compose(compose(sets.slice(half)));
}
