// Finds an open document in Annals again, after the database may have gone back in time.

import type { Document } from "@hocuspocus/server";
import * as Y from "yjs";

import type { AnnalsClient, Slice } from "../index.ts";
import { birthmark, birthmarksOf } from "./birthmark.ts";
import { Known } from "./known.ts";
import { refuseIfErased } from "./open.ts";
import { erased } from "./refusal.ts";

/**
 * Loads the document that had `uid`, and throws `erased` if it is gone. With `mayCreate`, one that
 * is gone without a receipt is created again from the open copy: the database has lost it.
 */
export async function reopenDocument(
  annals: AnnalsClient,
  document: Document,
  { uid, mayCreate, signal }: { uid: string; mayCreate: boolean; signal: AbortSignal },
): Promise<Slice> {
  const { name } = document;
  // By this mark, other nodes tell the document that was created again from an erased one's successor.
  const mark = birthmark(name, `in place of ${uid}`);
  let loaded = await annals.load(name, { signal });
  if (!loaded && mayCreate) {
    await refuseIfErased(annals, name, signal);
    const state = Y.mergeUpdates([Y.encodeStateAsUpdate(document), mark]);
    await annals.createDoc(name, Buffer.from(state).toString("base64"), { format: "yjs", signal });
    loaded = await annals.load(name, { signal });
  }
  // The import of its export has another uid, and its birthmark.
  const marks = [mark, ...birthmarksOf(name, document)];
  if (loaded && (loaded.uid === uid || holdsAny(loaded, marks))) return loaded;
  throw erased(name);
}

function holdsAny({ format, snapshot, entries }: Slice, updates: Uint8Array[]): boolean {
  if (format !== "yjs") return false;
  const known = new Known();
  for (const patch of [snapshot, ...entries.flatMap(({ patches }) => patches)])
    if (patch !== "") known.add(Buffer.from(patch as string, "base64"));
  return updates.some((update) => known.newIn(update) === null);
}
