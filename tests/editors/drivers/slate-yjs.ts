// Slate with slate-yjs, on the root `content`.

import { createRequire } from "node:module";
import * as slate from "slate";
import * as Y from "yjs";
import { create, driveSlate, load } from "./slate.ts";
import { boundToYjs } from "./yjs.ts";

// Node loads slate-yjs as CommonJS. It must use the same Yjs and Slate as this module, not second copies.
const require = createRequire(import.meta.url);
for (const [name, exports] of Object.entries({ yjs: Y, slate })) {
  require.cache[require.resolve(name)] = { exports, loaded: true } as NodeJS.Module;
}
const { withYHistory, withYjs, YjsEditor }: typeof import("@slate-yjs/core") = require("@slate-yjs/core");

export const driver = boundToYjs((doc) => {
  const bound = withYjs(create(), doc.get("content", Y.XmlText), { autoConnect: false });
  const editor = withYHistory(bound, { captureTimeout: Number.MAX_SAFE_INTEGER });
  YjsEditor.connect(editor);
  // The binding would wait for the end of the task to send changes, or what Slate tidies after others'.
  const flush = () => YjsEditor.flushLocalChanges(editor);
  const flushTidying = () => YjsEditor.localChanges(editor).length > 0 && flush();
  doc.on("afterAllTransactions", flushTidying);
  const travel = (way: "undo" | "redo") => () => {
    editor[way]();
    flush();
  };

  return {
    ...driveSlate(editor, flush),
    undo: travel("undo"),
    redo: travel("redo"),
    pause: () => editor.undoManager.stopCapturing(),
    close() {
      doc.off("afterAllTransactions", flushTidying);
      YjsEditor.disconnect(editor);
    },
  };
}, load);
