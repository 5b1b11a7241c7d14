import type * as Y from "yjs";

/** The roots that `yjs-edit.ts` writes to, less the empty ones. */
export function content(doc: Y.Doc) {
  const roots = {
    text: doc.getText("text").toJSON(),
    map: doc.getMap("map").toJSON(),
    array: doc.getArray("array").toJSON(),
    xml: doc.getXmlFragment("xml").toJSON(),
  };
  return Object.fromEntries(Object.entries(roots).filter(([, root]) => Object.keys(root).length));
}
