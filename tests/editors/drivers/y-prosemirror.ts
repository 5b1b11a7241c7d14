// What y-prosemirror adds to a ProseMirror view: its undo, and the document that it has stored.

import type { EditorView } from "@tiptap/pm/view";
import { yXmlFragmentToProseMirrorRootNode } from "y-prosemirror";
import * as Y from "yjs";
import { plainText } from "./prosemirror.ts";

export function driveBinding(view: EditorView) {
  const history = view.state.plugins
    .map((plugin) => plugin.getState(view.state)?.undoManager)
    .find((manager) => manager instanceof Y.UndoManager);
  if (!history) throw new Error("the editor has no Yjs undo plugin");
  history.captureTimeout = Number.MAX_SAFE_INTEGER;

  return {
    // After an undo, plugins fill a table's missing cells or add a last paragraph. y-prosemirror
    // stores that only with the user's next transaction.
    storedText: () => plainText(yXmlFragmentToProseMirrorRootNode(history.scope[0] as Y.XmlFragment, view.state.schema)),
    pause: () => history.stopCapturing(),
  };
}
