// What Tiptap and BlockNote share: the keys, the clipboard and the mouse of a ProseMirror view.

import type { Node, Schema } from "@tiptap/pm/model";
import { type EditorState, TextSelection } from "@tiptap/pm/state";
import { CellSelection, cellAround, nextCell } from "@tiptap/pm/tables";
import { dropPoint } from "@tiptap/pm/transform";
import type { EditorView } from "@tiptap/pm/view";
import { type Choices, locate, type Piece } from "./editor.ts";

function leafText({ type, attrs }: Node) {
  return { mention: `@${attrs.label}`, hardBreak: "\n" }[type.name] ?? "";
}

export const plainText = (doc: Node) => doc.textBetween(0, doc.content.size, "\n", leafText);

/** As a `prosemirror` snapshot has it. */
export const schemaJson = ({ spec }: Schema) => ({ nodes: spec.nodes.toObject(), marks: spec.marks.toObject() });

function position({ doc }: EditorState, offset: number) {
  const pieces: Piece<number>[] = [];
  doc.descendants((node, start) => {
    if (node.isTextblock) {
      if (pieces.length > 0) pieces.push({ text: "\n" });
      pieces.push({ text: "", at: () => start + 1 });
    } else if (node.isInline) {
      const text = node.text ?? leafText(node);
      pieces.push({ text, at: (offset) => start + (node.isText ? offset : Number(offset === text.length)) });
    }
  });
  return doc.resolve(locate(pieces, offset) ?? 0);
}

/** Selects the cell at the cursor and a neighbour, as a drag across them does. */
export function selectCells(view: EditorView, { below }: Choices) {
  const cell = cellAround(view.state.selection.$from);
  const next = cell && nextCell(cell, below(2) ? "horiz" : "vert", 1);
  if (cell && next) view.dispatch(view.state.tr.setSelection(new CellSelection(cell, next)));
}

export function drive(view: EditorView) {
  const press = (key: string) =>
    view.someProp("handleKeyDown", (handle) => handle(view, new KeyboardEvent("keydown", { key })));

  return {
    text: () => plainText(view.state.doc),
    json: () => view.state.doc.toJSON(),
    html: () => view.dom.outerHTML,
    select(from: number, to = from) {
      const { state } = view;
      view.dispatch(state.tr.setSelection(TextSelection.between(position(state, from), position(state, to))));
    },
    type: (text: string) => view.dispatch(view.state.tr.insertText(text)),
    backspace() {
      if (press("Backspace")) return;
      // Inside a line, ProseMirror leaves the key to the browser.
      const before = view.state.selection.$from.nodeBefore;
      const size = before?.text ? ([...before.text].at(-1)?.length ?? 0) : before?.isInline ? 1 : 0;
      const { from } = view.state.selection;
      view.dispatch(view.state.tr.delete(from - size, from));
    },
    enter: () => void press("Enter"),
    cut() {
      const { dom } = view.serializeForClipboard(view.state.selection.content());
      view.dispatch(view.state.tr.deleteSelection());
      return () => void view.pasteHTML(dom.innerHTML);
    },
    drag(to: number) {
      const { tr, selection, doc } = view.state;
      const slice = selection.content();
      const mouse = position(view.state, to).pos;
      const target = dropPoint(doc, mouse, slice) ?? mouse;
      const at = tr.deleteSelection().mapping.map(target);
      view.dispatch(tr.replaceRange(at, at, slice));
    },
  };
}
