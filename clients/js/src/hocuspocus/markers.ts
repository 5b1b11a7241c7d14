// Recognizes the updates by which Yjs tidies a text's formatting.
//
// A format is a pair of markers in the text. Where concurrent edits leave markers that do nothing,
// every copy deletes them, also that of a user who only watches. Removing a format on purpose
// deletes markers too, so the two differ only in their effect.

import { isDeepStrictEqual } from "node:util";
import * as Y from "yjs";

/** The format markers that `update` deletes from `document`, if it does nothing else. */
export function markersDeletedBy(update: Uint8Array, document: Y.Doc): Set<Y.Item> | undefined {
  const { structs, ds } = Y.decodeUpdate(update);
  if (structs.length > 0) return undefined;
  const markers = new Set<Y.Item>();
  for (const [client, runs] of ds.clients) {
    const stored = document.store.clients.get(client) ?? [];
    for (const { clock, len } of runs) {
      if (clock + len > Y.getState(document.store, client)) return undefined;
      for (let at = Y.findIndexSS(stored, clock); stored[at]?.id.clock < clock + len; at++) {
        const struct = stored[at];
        if (struct.deleted) continue;
        if (!(struct instanceof Y.Item && struct.content instanceof Y.ContentFormat))
          return undefined;
        markers.add(struct);
      }
    }
  }
  return markers;
}

/** Whether all text has the same formats without `markers` as with them. */
export function areRedundant(markers: Set<Y.Item>): boolean {
  const texts = new Set([...markers].map(({ parent }) => parent as Y.Text));
  for (const text of texts) {
    const withoutMarkers = new Map<string, unknown>();
    const differing = new Set<string>();
    for (let item = text._start; item; item = item.right) {
      if (item.deleted) continue;
      if (item.content instanceof Y.ContentFormat) {
        const { key, value } = item.content;
        if (!markers.has(item)) withoutMarkers.set(key, value);
        if (isDeepStrictEqual(withoutMarkers.get(key) ?? null, value ?? null))
          differing.delete(key);
        else differing.add(key);
      } else if (differing.size > 0) {
        return false;
      }
    }
  }
  return true;
}
