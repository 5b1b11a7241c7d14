// BlockNote on the root `document-store`, with a mention as its inline content of one's own.

import { BlockNoteEditor, BlockNoteSchema, createInlineContentSpec, defaultInlineContentSpecs } from "@blocknote/core";
import { withCollaboration } from "@blocknote/core/yjs";
import * as tables from "@tiptap/pm/tables";
import type * as Y from "yjs";
import { address, type Editor } from "./editor.ts";
import { drive, selectCells } from "./prosemirror.ts";
import { driveBinding } from "./y-prosemirror.ts";
import { boundToYjs } from "./yjs.ts";

const mention = createInlineContentSpec(
  { type: "mention", propSchema: { label: { default: "" } }, content: "none" },
  { render: ({ props }) => ({ dom: Object.assign(document.createElement("span"), { textContent: `@${props.label}` }) }) },
);
const schema = BlockNoteSchema.create({ inlineContentSpecs: { ...defaultInlineContentSpecs, mention } });
type Block = typeof schema.PartialBlock;
const MEDIA = ["audio", "video", "file"] as const;
const OPTIONS = { schema, animations: false, tables: { splitCells: true, headers: true } };

export const driver = boundToYjs(open, load);

function load(documents: unknown[]) {
  const editor = BlockNoteEditor.create(OPTIONS);
  return documents.map((blocks) => {
    // Blocks are found by their ids, and a paste can leave two with the same.
    while (editor.document.length > 1) editor.removeBlocks(editor.document.slice(1));
    editor.replaceBlocks(editor.document, blocks as Block[]);
    return editor.document;
  });
}

function open(doc: Y.Doc): Editor {
  const collaboration = { fragment: doc.getXmlFragment("document-store"), user: { name: "", color: "#000000" } };
  const editor = BlockNoteEditor.create(withCollaboration({ ...OPTIONS, collaboration }));
  editor.mount(document.body.appendChild(document.createElement("div")));
  const view = editor.prosemirrorView;
  const current = () => editor.getTextCursorPosition().block;
  const insert = (block: Block) => editor.insertBlocks([block], current(), "after");
  // Only a block of text can change its type. Elsewhere, the menu adds a block.
  const turnInto = (block: Block) => (Array.isArray(current().content) ? editor.updateBlock(current(), block) : insert(block));

  return {
    ...drive(view),
    ...driveBinding(view),
    saved: () => editor.document,
    undo: () => void editor.undo(),
    redo: () => void editor.redo(),
    close: () => editor.unmount(),
    commands: {
      bold: () => editor.toggleStyles({ bold: true }),
      italic: () => editor.toggleStyles({ italic: true }),
      underline: () => editor.toggleStyles({ underline: true }),
      strike: () => editor.toggleStyles({ strike: true }),
      code: () => editor.toggleStyles({ code: true }),
      highlight: () => editor.toggleStyles({ backgroundColor: "yellow" }),
      color: () => editor.toggleStyles({ textColor: "red" }),
      link: (choices) => editor.createLink(address(choices)),
      unlink: () => editor.deleteLink(),
      paragraph: () => turnInto({ type: "paragraph" }),
      heading: ({ below }) => turnInto({ type: "heading", props: { level: 1 + below(3) } }),
      quote: () => turnInto({ type: "quote" }),
      codeBlock: () => turnInto({ type: "codeBlock" }),
      bulletList: () => turnInto({ type: "bulletListItem" }),
      orderedList: () => turnInto({ type: "numberedListItem" }),
      listStart: ({ below }) => turnInto({ type: "numberedListItem", props: { start: 2 + below(8) } }),
      toggleList: () => turnInto({ type: "toggleListItem" }),
      taskList: () => turnInto({ type: "checkListItem" }),
      tick: () => turnInto({ type: "checkListItem", props: { checked: true } }),
      indent: () => editor.canNestBlock() && editor.nestBlock(),
      outdent: () => editor.canUnnestBlock() && editor.unnestBlock(),
      align: () => turnInto({ props: { textAlignment: "center" } }),
      hardBreak: () => editor.insertInlineContent("\n"),
      rule: () => insert({ type: "divider" }),
      image: (choices) => insert({ type: "image", props: { url: `${address(choices)}.png`, name: choices.word() } }),
      media: (choices) => insert({ type: MEDIA[choices.below(MEDIA.length)], props: { url: address(choices) } }),
      mention: ({ word }) => editor.insertInlineContent([{ type: "mention", props: { label: word() } }]),
      table({ word }) {
        const rows = [0, 1].map(() => ({ cells: [word(), word()] }));
        insert({ type: "table", content: { type: "tableContent", headerRows: 1, rows } });
      },
      addRow: () => editor.exec(tables.addRowAfter),
      addColumn: () => editor.exec(tables.addColumnBefore),
      deleteRow: () => editor.exec(tables.deleteRow),
      deleteColumn: () => editor.exec(tables.deleteColumn),
      mergeCells(choices) {
        selectCells(view, choices);
        editor.exec(tables.mergeCells);
      },
      splitCell: () => editor.exec(tables.splitCell),
      moveBlock: ({ below }) => (below(2) ? editor.moveBlocksUp() : editor.moveBlocksDown()),
    },
  };
}
