// The driver of an editor that has a Yjs binding.

import * as Y from "yjs";
import type { Driver } from "./driver.ts";
import type { Editor } from "./editor.ts";

const REMOTE = Symbol("remote");

function apply(doc: Y.Doc, patches: unknown[]) {
  for (const patch of patches) Y.applyUpdate(doc, Buffer.from(String(patch), "base64"), REMOTE);
}

export function boundToYjs(open: (doc: Y.Doc) => Editor, load: Driver["load"]): Driver {
  return {
    format: "yjs",
    snapshot: "",
    load,
    join(patches, id) {
      const [doc, unsent] = [new Y.Doc(), [] as string[]];
      apply(doc, patches);
      doc.clientID = id ?? doc.clientID;
      doc.on("update", (update, origin) => origin === REMOTE || unsent.push(Buffer.from(update).toString("base64")));
      return {
        editor: open(doc),
        receive: (patches) => apply(doc, patches),
        take: () => unsent.splice(0),
        // Yjs turns both halves of a surrogate pair into U+FFFD when an edit lands between them.
        hasHalfCharacter: () => Buffer.from(Y.encodeStateAsUpdate(doc)).includes("\ufffd"),
      };
    },
  };
}
