// Finds a document in Annals, or creates it from its seed.

import { randomUUID } from "node:crypto";
import * as Y from "yjs";

import { type AnnalsClient, DocNotFoundError, type Slice } from "../index.ts";
import { PAST_THE_END } from "../log/reading.ts";
import { birthmark } from "./birthmark.ts";
import { erased, Refusal } from "./refusal.ts";

export type Content = Y.Doc | Uint8Array | null | undefined;
export type Seed = () => Content | Promise<Content>;

export async function openDocument(
  annals: AnnalsClient,
  name: string,
  seed: Seed | undefined,
  signal: AbortSignal,
): Promise<Slice> {
  const loaded = await annals.load(name, { signal });
  if (loaded?.format === "yjs") return loaded;
  if (loaded)
    throw new Refusal(
      "wrong_format",
      `The document ${JSON.stringify(name)} has the format ${loaded.format}, not yjs`,
    );
  await refuseIfErased(annals, name, signal);
  const snapshot = Buffer.from(await firstContent(name, seed)).toString("base64");
  // A seed takes time, in which another node may have created the document, and a user erased it.
  if (seed) await refuseIfErased(annals, name, signal);
  // Where two nodes get here at once, one creates the document, and both load that one.
  await annals.createDoc(name, snapshot, { format: "yjs", signal });
  return openDocument(annals, name, seed, signal);
}

/** `load` gives null for an erased document too. */
export async function refuseIfErased(
  annals: AnnalsClient,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  try {
    await annals.listEntries(name, { after: PAST_THE_END, signal }).toArray();
  } catch (error) {
    if (!(error instanceof DocNotFoundError)) throw error;
    if (error.erased) throw erased(name);
  }
}

async function firstContent(name: string, seed: Seed | undefined): Promise<Uint8Array> {
  const mark = birthmark(name, randomUUID());
  try {
    const content = await seed?.();
    if (!content) return mark;
    const update = content instanceof Uint8Array ? content : Y.encodeStateAsUpdate(content);
    return update.length === 0 ? mark : Y.mergeUpdates([update, mark]);
  } catch (error) {
    throw new Refusal(
      "seed_failed",
      `seed(${JSON.stringify(name)}) gave no Yjs document: ${error}`,
      error,
    );
  }
}
