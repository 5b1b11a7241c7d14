// The toolbar of a Lexical editor. Each command runs inside an update.

import { $createCodeNode } from "@lexical/code-core";
import { $createHorizontalRuleNode } from "@lexical/extension";
import { $toggleLink } from "@lexical/link";
import { $insertList, $isListItemNode, $isListNode, $removeList } from "@lexical/list";
import { $createHeadingNode, $createQuoteNode } from "@lexical/rich-text";
import { $patchStyleText, $setBlocksType } from "@lexical/selection";
import * as table from "@lexical/table";
import { $findMatchingParent, $insertNodeToNearestRoot } from "@lexical/utils";
import * as lexical from "lexical";
import { address, type Choices, type Editor } from "./editor.ts";
import { ImageNode, MentionNode } from "./lexical-nodes.ts";

export function $selection() {
  const selection = lexical.$getSelection();
  return lexical.$isRangeSelection(selection) ? selection : lexical.$getRoot().selectEnd();
}

const $here = () => $selection().anchor.getNode();
const $cell = () => $findMatchingParent($here(), table.$isTableCellNode);
const $turnInto = (create: () => lexical.ElementNode) => $setBlocksType($selection(), create);

function $mergeCells({ below }: Choices) {
  const cell = $cell();
  if (!cell) return;
  const [map, { startRow, startColumn }] = table.$computeTableMap(table.$getNodeTriplet(cell)[2], cell, cell);
  const next = (below(2) ? map[startRow][startColumn + 1] : map[startRow + 1]?.[startColumn])?.cell;
  if (next && [cell, next].every((each) => each.getColSpan() * each.getRowSpan() === 1)) {
    table.$mergeCells([cell, next])?.selectEnd();
  }
}

function $moveBlock({ below }: Choices) {
  const blocks = lexical.$getRoot().getChildren();
  const block = blocks.find((each) => each.is($here()) || each.isParentOf($here()));
  const target = blocks[below(blocks.length)];
  if (block && !block.is(target)) target.insertAfter(block);
}

export function commands(editor: lexical.LexicalEditor): Editor["commands"] {
  const format = (type: lexical.TextFormatType) => () => editor.dispatchCommand(lexical.FORMAT_TEXT_COMMAND, type);
  return {
    bold: format("bold"),
    italic: format("italic"),
    underline: format("underline"),
    strike: format("strikethrough"),
    code: format("code"),
    highlight: format("highlight"),
    superscript: format("superscript"),
    subscript: format("subscript"),
    uppercase: format("uppercase"),
    color: () => $patchStyleText($selection(), { color: "red" }),
    link: (choices) => $toggleLink(address(choices)),
    unlink: () => $toggleLink(null),
    paragraph: () => $turnInto(lexical.$createParagraphNode),
    heading: ({ below }) => $turnInto(() => $createHeadingNode(below(2) ? "h2" : "h1")),
    quote: () => $turnInto(() => $createQuoteNode()),
    codeBlock: () => $turnInto(() => $createCodeNode()),
    bulletList: () => $insertList("bullet"),
    orderedList: () => $insertList("number"),
    listStart: ({ below }) => $findMatchingParent($here(), $isListNode)?.setStart(2 + below(8)),
    taskList: () => $insertList("check"),
    tick() {
      if ($findMatchingParent($here(), $isListNode)?.getListType() !== "check") $insertList("check");
      $findMatchingParent($here(), $isListItemNode)?.toggleChecked();
    },
    removeList: () => $removeList(),
    indent: () => editor.dispatchCommand(lexical.INDENT_CONTENT_COMMAND, undefined),
    outdent: () => editor.dispatchCommand(lexical.OUTDENT_CONTENT_COMMAND, undefined),
    align: () => editor.dispatchCommand(lexical.FORMAT_ELEMENT_COMMAND, "center"),
    hardBreak: () => editor.dispatchCommand(lexical.INSERT_LINE_BREAK_COMMAND, false),
    tab: () => editor.dispatchCommand(lexical.INSERT_TAB_COMMAND, undefined),
    rule: () => $insertNodeToNearestRoot($createHorizontalRuleNode()),
    image: (choices) => $selection().insertNodes([new ImageNode(`${address(choices)}.png`, choices.word())]),
    mention: ({ word }) => $selection().insertNodes([new MentionNode(word()).setMode("token")]),
    table({ below }) {
      const includeHeaders = { rows: true, columns: below(2) === 1 };
      editor.dispatchCommand(table.INSERT_TABLE_COMMAND, { rows: "2", columns: "2", includeHeaders });
    },
    addRow: () => $cell() && table.$insertTableRowAtSelection(),
    addColumn: () => $cell() && table.$insertTableColumnAtSelection(false),
    deleteRow: () => $cell() && table.$deleteTableRowAtSelection(),
    deleteColumn: () => $cell() && table.$deleteTableColumnAtSelection(),
    mergeCells: $mergeCells,
    splitCell: () => $cell() && table.$unmergeCell(),
    moveBlock: $moveBlock,
  };
}
