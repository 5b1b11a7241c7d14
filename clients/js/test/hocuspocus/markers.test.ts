import assert from "node:assert/strict";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import * as Y from "yjs";

import { areRedundant, markersDeletedBy } from "../../src/hocuspocus/markers.ts";
import { random } from "./random.ts";

/** Each character with its formats, however the text is cut into runs. */
function shown(doc: Y.Doc): unknown[] {
  const delta: { insert: string; attributes?: object }[] = doc.getText("text").toDelta();
  return delta.flatMap(({ insert, attributes = {} }) => [...insert].map((c) => [c, attributes]));
}

test("a deletion is called redundant exactly when it changes nothing that shows", () => {
  const verdicts = { redundant: 0, unformatting: 0 };
  for (let seed = 1; seed <= 150; seed++) {
    const below = random(seed);
    const docs = [1, 2, 3].map((clientID) => Object.assign(new Y.Doc(), { clientID }));
    const updates: Uint8Array[] = [];
    for (const doc of docs) doc.on("update", (update) => updates.push(update));
    for (let step = 0; step < 40; step++) {
      const text = docs[below(3)].getText("text");
      const at = below(text.length + 1);
      const length = below(text.length - at + 1);
      const edits = [
        () => text.insert(at, "word"),
        () => text.delete(at, length),
        () => text.format(at, length, { bold: below(2) ? true : null }),
        () => text.format(at, length, { link: below(2) ? { href: `${below(2)}` } : null }),
        () => Y.applyUpdate(docs[below(3)], Y.encodeStateAsUpdate(docs[below(3)])),
      ];
      edits[below(edits.length)]();
      // Tidying needs concurrent edits to text that two copies share.
      if (step % 4 === 3) for (const doc of docs) Y.applyUpdate(doc, Y.mergeUpdates(updates));
    }

    const server = new Y.Doc();
    // A copy that has opened the text tidies it by itself, so only further copies open it.
    const showing = (...more: Uint8Array[]) => {
      const copy = new Y.Doc();
      for (const update of [Y.encodeStateAsUpdate(server), ...more]) Y.applyUpdate(copy, update);
      return shown(copy);
    };
    for (const update of updates) {
      const markers = markersDeletedBy(update, server);
      if (markers?.size) {
        const unchanged = isDeepStrictEqual(showing(), showing(update));
        assert.equal(areRedundant(markers), unchanged, `seed ${seed}`);
        verdicts[unchanged ? "redundant" : "unformatting"]++;
      }
      Y.applyUpdate(server, update);
    }
  }
  assert.ok(verdicts.redundant > 20 && verdicts.unformatting > 5, JSON.stringify(verdicts));
});
