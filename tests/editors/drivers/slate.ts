// Slate with slate-yjs, on the root `content`.

import { createRequire } from "node:module";
import * as slate from "slate";
import { Element, Node, type Point, Transforms } from "slate";
import * as Y from "yjs";
import { type Editor, locate, type Piece, textOf } from "./editor.ts";
import { commands, element, is, property } from "./slate-commands.ts";

// Node loads slate-yjs as CommonJS. It must use the same Yjs and Slate as this module, not second copies.
const require = createRequire(import.meta.url);
for (const [name, exports] of Object.entries({ yjs: Y, slate })) {
  require.cache[require.resolve(name)] = { exports, loaded: true } as NodeJS.Module;
}
const { withYHistory, withYjs, YjsEditor }: typeof import("@slate-yjs/core") = require("@slate-yjs/core");

export function open(doc: Y.Doc): Editor {
  const bound = withYjs(slate.createEditor(), doc.get("content", Y.XmlText), { autoConnect: false });
  const editor = withYHistory(bound, { captureTimeout: Number.MAX_SAFE_INTEGER });
  editor.isInline = is("link", "mention");
  editor.isVoid = is("image", "mention");
  YjsEditor.connect(editor);
  // The binding would wait for the end of the task to send changes, or what Slate tidies after others'.
  const flush = () => YjsEditor.flushLocalChanges(editor);
  const flushTidying = () => YjsEditor.localChanges(editor).length > 0 && flush();
  doc.on("afterAllTransactions", flushTidying);

  function pieces() {
    const pieces: Piece<Point>[] = [];
    for (const [node, path] of Node.descendants(editor, { pass: ([node]) => is("image", "mention")(node) })) {
      if (Node.isText(node)) pieces.push({ text: node.text, at: (offset) => ({ path, offset }) });
      else if (is("mention")(node)) pieces.push({ text: `@${property(node, "character")}` });
      else if (Element.isElement(node) && !editor.isInline(node) && !editor.isVoid(node) && editor.hasInlines(node)) {
        if (pieces.length > 0) pieces.push({ text: "\n" });
      }
    }
    return pieces;
  }
  const flushed = <Input extends unknown[]>(change: (...input: Input) => unknown) => (...input: Input) => {
    change(...input);
    flush();
  };

  return {
    text: () => textOf(pieces()),
    json: () => editor.children,
    select: flushed((from, to = from) => {
      if (pieces().length === 0) Transforms.insertNodes(editor, element("paragraph"), { at: [0] });
      const [anchor, focus] = [from, to].map((offset) => locate(pieces(), offset));
      if (anchor && focus) Transforms.select(editor, { anchor, focus });
    }),
    type: flushed((text) => editor.insertText(text)),
    backspace: flushed(() =>
      editor.selection && slate.Range.isExpanded(editor.selection) ? editor.deleteFragment() : editor.deleteBackward("character"),
    ),
    enter: flushed(() => editor.insertBreak()),
    cut() {
      const fragment = editor.getFragment();
      flushed(() => editor.deleteFragment())();
      return flushed(() => editor.insertFragment(structuredClone(fragment)));
    },
    drag: flushed((to) => {
      const fragment = structuredClone(editor.getFragment());
      const target = editor.pointRef(locate(pieces(), to) ?? editor.end([]));
      editor.deleteFragment();
      Transforms.select(editor, target.unref() ?? editor.end([]));
      editor.insertFragment(fragment);
    }),
    undo: flushed(() => editor.undo()),
    redo: flushed(() => editor.redo()),
    pause: () => editor.undoManager.stopCapturing(),
    commands: Object.fromEntries(Object.entries(commands(editor)).map(([name, run]) => [name, flushed(run)])),
    close() {
      doc.off("afterAllTransactions", flushTidying);
      YjsEditor.disconnect(editor);
    },
  };
}
