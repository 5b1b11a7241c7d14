import assert from "node:assert/strict";
import { test } from "node:test";
import * as Y from "yjs";

import { Known } from "../../src/hocuspocus/known.ts";
import { random } from "./random.ts";

function edit(doc: Y.Doc, below: (limit: number) => number) {
  const [text, list] = [doc.getText("text"), doc.getArray("list")];
  const edits = [
    () => text.insert(below(text.length + 1), "xyz".slice(below(3))),
    () => text.insert(text.length, "end"),
    () => text.length > 2 && text.delete(below(text.length - 2), 2),
    () => list.insert(below(list.length + 1), [1, "two", new Y.Text("three")]),
    () => list.length > 0 && list.delete(below(list.length)),
    () => doc.getMap("map").set(`${below(3)}`, below(100)),
  ];
  edits[below(edits.length)]?.();
}

function docOf(updates: Uint8Array[]): Y.Doc {
  const doc = new Y.Doc();
  for (const update of updates) Y.applyUpdate(doc, update);
  return doc;
}

function contentOf(doc: Y.Doc) {
  return [doc.getText("text").toJSON(), doc.getArray("list").toJSON(), doc.getMap("map").toJSON()];
}

test("the new parts of overlapping updates, in any order, give the same document, and are new once", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const below = random(seed);
    const docs = [1, 2, 3].map((clientID) => Object.assign(new Y.Doc(), { clientID }));
    const pick = <T>(items: T[]) => items[below(items.length)] as T;
    const updates: Uint8Array[] = [];
    for (const doc of docs) doc.on("update", (update) => updates.push(update));
    for (let step = 0; step < 30; step++) {
      edit(pick(docs), below);
      if (below(4) === 0) Y.applyUpdate(pick(docs), Y.encodeStateAsUpdate(pick(docs)));
      if (below(4) === 0) updates.push(Y.encodeStateAsUpdate(pick(docs)));
      if (below(4) === 0 && updates.length > 0)
        updates.push(Y.mergeUpdates([pick(updates), pick(updates)]));
    }

    let known = new Known();
    const stored: Uint8Array[] = [];
    for (const left = [...updates]; left.length > 0; ) {
      const [update] = left.splice(below(left.length), 1) as [Uint8Array];
      const news = known.newIn(update);
      if (below(10) === 0) known = new Known(known);
      if (news) known.add(news);
      if (news) stored.push(news);
      assert.equal(known.newIn(update), null, `seed ${seed}`);
    }
    assert.deepEqual(contentOf(docOf(stored)), contentOf(docOf(updates)), `seed ${seed}`);
  }
});
