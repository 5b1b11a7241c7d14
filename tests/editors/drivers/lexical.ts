// Lexical on the root `root`, bound as its collaboration plugin binds it.

import { $generateJSONFromSelectedNodes, $generateNodesFromSerializedNodes, $insertGeneratedNodes } from "@lexical/clipboard";
import { CodeHighlightNode, CodeNode } from "@lexical/code-core";
import { HorizontalRuleNode } from "@lexical/extension";
import { LinkNode } from "@lexical/link";
import { ListItemNode, ListNode, registerList } from "@lexical/list";
import { HeadingNode, QuoteNode, registerRichText } from "@lexical/rich-text";
import { registerTablePlugin, TableCellNode, TableNode, TableRowNode } from "@lexical/table";
import * as binder from "@lexical/yjs";
import * as lexical from "lexical";
import * as Y from "yjs";
import { type Editor, locate, type Piece, textOf } from "./editor.ts";
import { $selection, commands } from "./lexical-commands.ts";
import { ImageNode, MentionNode } from "./lexical-nodes.ts";
import { boundToYjs } from "./yjs.ts";

type Point = [key: string, offset: number, type: "text" | "element"];

const nothing = () => {};
const awareness = { getLocalState: () => null, getStates: () => new Map(), on: nothing, off: nothing };
const provider: binder.Provider = {
  awareness: { ...awareness, setLocalState: nothing, setLocalStateField: nothing },
  ...{ connect: nothing, disconnect: nothing, on: nothing, off: nothing },
};

const $isBlock = (node: lexical.LexicalNode) =>
  (lexical.$isElementNode(node) || lexical.$isDecoratorNode(node)) && !node.isInline();

function $pieces() {
  const pieces: Piece<Point>[] = [];
  let inLine = false;
  const startLine = (at: Point) => {
    if (pieces.length > 0) pieces.push({ text: "\n" });
    pieces.push({ text: "", at: () => at });
    inLine = true;
  };
  const visit = (parent: lexical.ElementNode) => {
    for (const [index, node] of parent.getChildren().entries()) {
      const beside = (after: boolean): Point => [parent.getKey(), index + Number(after), "element"];
      if ($isBlock(node)) inLine = false;
      else if (!inLine) startLine(beside(false));
      if (lexical.$isElementNode(node)) {
        if (node.isEmpty() && $isBlock(node)) startLine([node.getKey(), 0, "element"]);
        visit(node);
        if ($isBlock(node)) inLine = false;
      } else if (!$isBlock(node)) {
        const text = node.getTextContent();
        const plain = lexical.$isTextNode(node) && !node.isToken();
        pieces.push({ text, at: (offset) => (plain ? [node.getKey(), offset, "text"] : beside(offset === text.length)) });
      }
    }
  };
  visit(lexical.$getRoot());
  return pieces;
}

function $select(from: number, to = from) {
  if (lexical.$getRoot().isEmpty()) lexical.$getRoot().append(lexical.$createParagraphNode());
  const [anchor, focus] = [from, to].map((offset) => locate($pieces(), offset));
  const selection = lexical.$getRoot().selectEnd();
  if (anchor) selection.anchor.set(...anchor);
  if (focus) selection.focus.set(...focus);
  lexical.$normalizeSelection__EXPERIMENTAL(selection);
  // In a browser, Lexical does this when the selection changes.
  const node = selection.anchor.getNode();
  if (lexical.$isTextNode(node)) Object.assign(selection, { format: node.getFormat(), style: node.getStyle() });
}

/** Inside a line Lexical asks the browser how far one character reaches, which jsdom cannot say. */
function $backspace() {
  const selection = $selection();
  const { anchor } = selection;
  if (selection.isCollapsed()) {
    const here = anchor.getNode();
    const inside = lexical.$isTextNode(here) && anchor.offset > 0;
    const before = lexical.$isElementNode(here) ? here.getChildAtIndex(anchor.offset - 1) : here.getPreviousSibling();
    const neighbour = before ?? (here.getParent()?.isInline() ? here.getParent()?.getPreviousSibling() : null);
    const isLink = lexical.$isElementNode(neighbour) && neighbour.isInline();
    const node = inside ? here : isLink ? neighbour.getLastDescendant() : neighbour;
    if (lexical.$isTextNode(node) && !node.isToken()) {
      const kept = [...node.getTextContent().slice(0, inside ? anchor.offset : undefined)].slice(0, -1).join("");
      anchor.set(node.getKey(), kept.length, "text");
    } else if (node && !$isBlock(node) && !lexical.$isElementNode(node)) {
      return node.remove();
    }
  }
  selection.deleteCharacter(true);
}

function create() {
  const editor = lexical.createEditor({
    namespace: "test",
    theme: {
      code: "block",
      list: { nested: { listitem: "nested" } },
      text: { underline: "underline", strikethrough: "strikethrough" },
    },
    nodes: [
      ...[HeadingNode, QuoteNode, ListNode, ListItemNode, LinkNode, CodeNode, CodeHighlightNode],
      ...[TableNode, TableRowNode, TableCellNode, HorizontalRuleNode, MentionNode, ImageNode],
    ],
    onError(error) {
      throw error;
    },
  });
  for (const register of [registerRichText, registerList, registerTablePlugin]) register(editor);
  return editor;
}

function load(documents: unknown[]) {
  const editor = create();
  return documents.map((json) => {
    editor.setEditorState(editor.parseEditorState(JSON.stringify(json)));
    return editor.getEditorState().toJSON();
  });
}

function bind(doc: Y.Doc) {
  const editor = create();
  // The binding learns of content only from events, so it starts on an empty copy.
  const own = new Y.Doc();
  const binding = binder.createBinding(editor, provider, "main", own, new Map([["main", own]]));
  const root = binding.root.getSharedType();
  root.observeDeep((events, { origin }) => {
    if (origin === binding) return;
    binder.syncYjsChangesToLexical(binding, provider, events, origin instanceof Y.UndoManager, nothing);
  });
  editor.registerUpdateListener(({ prevEditorState, editorState, dirtyElements, dirtyLeaves, normalizedNodes, tags }) => {
    if (tags.has(lexical.SKIP_COLLAB_TAG)) return;
    binder.syncLexicalUpdateToYjs(binding, provider, prevEditorState, editorState, dirtyElements, dirtyLeaves, normalizedNodes, tags);
  });
  const receive = (update: Uint8Array, origin?: unknown) => {
    if (origin === own) return;
    Y.applyUpdate(own, update, doc);
    editor.read(nothing);
  };
  own.clientID = doc.clientID + 2 ** 20;
  own.on("update", (update, origin) => origin === doc || Y.applyUpdate(doc, update, own));
  doc.on("update", receive);
  receive(Y.encodeStateAsUpdate(doc));
  return { editor, history: binder.createUndoManager(binding, root), close: () => doc.off("update", receive) };
}

export const driver = boundToYjs(open, load);

function open(doc: Y.Doc): Editor {
  const { editor, history, close } = bind(doc);
  history.captureTimeout = Number.MAX_SAFE_INTEGER;
  const update = (change: () => unknown) => editor.update(change, { discrete: true });
  const $cut = () => {
    const { nodes } = $generateJSONFromSelectedNodes(editor, $selection());
    $selection().removeText();
    return () => $insertGeneratedNodes(editor, $generateNodesFromSerializedNodes(nodes), $selection());
  };
  const travel = (way: "undo" | "redo") => () => {
    history[way]();
    editor.read(nothing);
  };

  return {
    text: () => editor.read(() => textOf($pieces())),
    json: () => editor.getEditorState().toJSON(),
    html() {
      const element = document.createElement("div");
      editor.setRootElement(element);
      return element.outerHTML;
    },
    select: (from, to) => update(() => $select(from, to)),
    type: (text) => update(() => $selection().insertText(text)),
    backspace: () => update($backspace),
    enter: () => update(() => editor.dispatchCommand(lexical.INSERT_PARAGRAPH_COMMAND, undefined)),
    cut() {
      let $paste = nothing;
      update(() => ($paste = $cut()));
      return () => update($paste);
    },
    drag: (to) =>
      update(() => {
        const [before, start] = [textOf($pieces()).length, $selection().clone()];
        $select(to);
        const later = start.focus.isBefore($selection().anchor);
        lexical.$setSelection(start);
        const $paste = $cut();
        $select(later ? to - (before - textOf($pieces()).length) : to);
        $paste();
      }),
    undo: travel("undo"),
    redo: travel("redo"),
    pause: () => history.stopCapturing(),
    commands: Object.fromEntries(
      Object.entries(commands(editor)).map(([name, $run]) => [name, (choices) => update(() => $run(choices))]),
    ),
    close,
  };
}
