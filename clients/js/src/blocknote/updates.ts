// Yjs updates as Annals gives them, and their way into the live document.

import * as Y from "yjs";
import { AnnalsError } from "../errors.ts";

const ARRIVAL_MS = 30_000;

/** An empty text stands for an empty document. */
export function decode(base64: unknown): Uint8Array {
  if (base64 === "") return Y.encodeStateAsUpdate(new Y.Doc());
  return Uint8Array.from(atob(base64 as string), (character) => character.charCodeAt(0));
}

/** Resolves once the sync server has brought all of `updates` to `ydoc`. */
export function arrival(ydoc: Y.Doc, updates: Uint8Array[]): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      ydoc.off("update", check);
      const message = "Annals has restored the version, but the editor has not received it yet";
      reject(new AnnalsError("timeout", message, { uncertain: true }));
    }, ARRIVAL_MS);
    function check() {
      const snapshot = Y.snapshot(ydoc);
      if (!updates.every((update) => Y.snapshotContainsUpdate(snapshot, update))) return;
      clearTimeout(timer);
      ydoc.off("update", check);
      resolve();
    }
    ydoc.on("update", check);
    check();
  });
}
