// Tells an editor's copy of a document from its copy of an erased one that had the same name.
//
// Yjs would merge the two, and so bring the erased content back. Each document therefore has a
// birthmark, which every copy inherits: a client of its own, whose only content is a run of
// nothing. The run's length comes from the name, so it shows in a state vector, and a copy that is
// pasted into a document of another name does no harm there.

import { createHash } from "node:crypto";
import * as Y from "yjs";

type StateVector = Map<number, number>;

function hash(text: string): number {
  return createHash("sha256").update(text).digest().readUInt32BE();
}

/** Far past any clock that typing reaches, and far below the greatest that Annals takes. */
function lengthFor(name: string): number {
  return 2 ** 28 + (hash(name) % 2 ** 28);
}

/** An update with the birthmark of the document that `identity` stands for. */
export function birthmark(name: string, identity: string): Uint8Array {
  return updateOf(name, hash(identity));
}

/** An update for each birthmark that `document` has. */
export function birthmarksOf(name: string, document: Y.Doc): Uint8Array[] {
  const clients = birthmarksIn(name, Y.decodeStateVector(Y.encodeStateVector(document)));
  return clients.map((client) => updateOf(name, client));
}

function updateOf(name: string, client: number): Uint8Array {
  const encoder = new Y.UpdateEncoderV1();
  // One client with one struct at clock 0, then no deletions.
  for (const number of [1, 1, client, 0]) encoder.writeLen(number);
  new Y.GC(Y.createID(client, 0), lengthFor(name)).write(encoder, 0);
  encoder.writeLen(0);
  return encoder.toUint8Array();
}

function birthmarksIn(name: string, state: StateVector): number[] {
  const length = lengthFor(name);
  return [...state].filter(([, clock]) => clock === length).map(([client]) => client);
}

/** Whether the copy with that state has a birthmark that `document` lacks. */
export function isOfAnother(name: string, document: Y.Doc, state: StateVector): boolean {
  return birthmarksIn(name, state).some((client) => !document.store.clients.has(client));
}
