// Tiptap, with its own extensions for tables, tasks, mentions and images.

import { type Extensions, type JSONContent, Editor as Tiptap } from "@tiptap/core";
import { Highlight } from "@tiptap/extension-highlight";
import { Image } from "@tiptap/extension-image";
import { TaskItem, TaskList } from "@tiptap/extension-list";
import { Mention } from "@tiptap/extension-mention";
import { Subscript } from "@tiptap/extension-subscript";
import { Superscript } from "@tiptap/extension-superscript";
import { TableKit } from "@tiptap/extension-table";
import { TextAlign } from "@tiptap/extension-text-align";
import { StarterKit } from "@tiptap/starter-kit";
import { address, type Choices, type Editor } from "./editor.ts";
import { drive, selectCells } from "./prosemirror.ts";

export const EXTENSIONS = [
  StarterKit.configure({ undoRedo: false, link: { autolink: false } }),
  TextAlign.configure({ types: ["heading", "paragraph"] }),
  TaskItem.configure({ nested: true }),
  ...[Highlight, Image, Mention, Subscript, Superscript, TableKit, TaskList],
];

export function create(more: Extensions, content?: JSONContent) {
  const element = document.body.appendChild(document.createElement("div"));
  return new Tiptap({ element, extensions: [...EXTENSIONS, ...more], ...(content && { content }) });
}

export function load(documents: unknown[]) {
  const editor = create([]);
  const loaded = documents.map((json) => {
    editor.schema.nodeFromJSON(json).check();
    editor.commands.setContent(json as JSONContent, { errorOnInvalidContent: true });
    return editor.getJSON();
  });
  editor.destroy();
  return loaded;
}

export function driveTiptap(editor: Tiptap): Omit<Editor, "pause"> {
  const { view } = editor;
  const run = () => editor.commands;
  const item = () => (editor.isActive("taskItem") ? "taskItem" : "listItem");

  function moveBlock({ below }: Choices) {
    const { tr, doc, selection } = editor.state;
    if (selection.$from.depth === 0) return;
    const [from, to] = [selection.$from.before(1), selection.$from.after(1)];
    const target = doc.resolve(0).posAtIndex(below(doc.childCount + 1));
    if (target === from || target === to) return;
    view.dispatch(tr.delete(from, to).insert(tr.mapping.map(target), selection.$from.node(1)));
  }

  return {
    ...drive(view),
    undo: () => void run().undo(),
    redo: () => void run().redo(),
    close: () => editor.destroy(),
    commands: {
      bold: () => run().toggleBold(),
      italic: () => run().toggleItalic(),
      underline: () => run().toggleUnderline(),
      strike: () => run().toggleStrike(),
      code: () => run().toggleCode(),
      highlight: () => run().toggleHighlight(),
      superscript: () => run().toggleSuperscript(),
      subscript: () => run().toggleSubscript(),
      link: (choices) => run().setLink({ href: address(choices) }),
      unlink: () => run().unsetLink(),
      paragraph: () => run().clearNodes(),
      heading: ({ below }) => run().toggleHeading({ level: ([1, 2, 3] as const)[below(3)] }),
      quote: () => run().toggleBlockquote(),
      codeBlock: () => run().toggleCodeBlock(),
      bulletList: () => run().toggleBulletList(),
      orderedList: () => run().toggleOrderedList(),
      listStart({ below }) {
        if (!editor.isActive("orderedList")) run().toggleOrderedList();
        run().updateAttributes("orderedList", { start: 2 + below(8) });
      },
      taskList: () => run().toggleTaskList(),
      tick: () => run().updateAttributes("taskItem", { checked: !editor.getAttributes("taskItem").checked }),
      indent: () => run().sinkListItem(item()),
      outdent: () => run().liftListItem(item()),
      align: () => run().toggleTextAlign("center"),
      hardBreak: () => run().setHardBreak(),
      rule: () => run().setHorizontalRule(),
      image: (choices) => run().setImage({ src: `${address(choices)}.png`, alt: choices.word() }),
      mention: ({ word }) => run().insertContent({ type: "mention", attrs: { id: word(), label: word() } }),
      table: () => editor.isActive("table") || run().insertTable({ rows: 2, cols: 2, withHeaderRow: true }),
      addRow: () => run().addRowAfter(),
      addColumn: () => run().addColumnBefore(),
      deleteRow: () => run().deleteRow(),
      deleteColumn: () => run().deleteColumn(),
      headerRow: () => run().toggleHeaderRow(),
      mergeCells(choices) {
        selectCells(view, choices);
        run().mergeCells();
      },
      splitCell: () => run().splitCell(),
      moveBlock,
    },
  };
}
