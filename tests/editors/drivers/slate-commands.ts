// Slate leaves the schema and the toolbar to the application. The names are those of its examples.

import { Editor, Element, Node, type NodeEntry, Path, Range, Transforms } from "slate";
import { address, type Choices, type Editor as Driver } from "./editor.ts";

/** An element with any properties. */
export const element = (type: string, children: Node[] = [{ text: "" }], properties = {}) =>
  ({ type, ...properties, children }) as Element;
export const property = (node: Node, name: string): unknown => Reflect.get(node, name);
export const is = (...types: string[]) => (node: Node): node is Element => types.includes(String(property(node, "type")));

export function commands(editor: Editor): Driver["commands"] {
  const isList = is("bulleted-list", "numbered-list");
  const isLine = (node: Node) => Element.isElement(node) && !editor.isInline(node) && !editor.isVoid(node) && editor.hasInlines(node);
  const set = (properties: object, match = isLine) => Transforms.setNodes(editor, properties, { match });
  const above = (type: string): NodeEntry<Element> | undefined => editor.above({ match: is(type) });
  const toggle = (name: string) => () =>
    Reflect.get(Editor.marks(editor) ?? {}, name) ? editor.removeMark(name) : editor.addMark(name, true);
  const unlink = () => Transforms.unwrapNodes(editor, { match: is("link") });
  const cell = (text = "") => element("table-cell", [element("paragraph", [{ text }])]);
  const insertBlock = (block: Element) => Transforms.insertNodes(editor, block, { at: [(editor.selection?.focus.path[0] ?? -1) + 1] });

  function turnInto(type: string, list?: string) {
    Transforms.unwrapNodes(editor, { match: isList, split: true });
    set({ type });
    const [line] = editor.nodes({ match: isLine });
    if (list && line) Transforms.wrapNodes(editor, element(list, []), { at: line[1] });
  }

  function mergeCells() {
    const [left, path] = above("table-cell") ?? [];
    if (!left || !path || !editor.hasPath(Path.next(path))) return;
    const right = Node.get(editor, Path.next(path)) as Element;
    editor.withoutNormalizing(() => {
      for (const index of right.children.keys()) {
        Transforms.moveNodes(editor, { at: [...Path.next(path), 0], to: [...path, left.children.length + index] });
      }
      Transforms.removeNodes(editor, { at: Path.next(path) });
      const colSpan = Number(property(left, "colSpan") ?? 1) + Number(property(right, "colSpan") ?? 1);
      Transforms.setNodes(editor, { colSpan } as object, { at: path });
    });
  }

  function moveBlock({ below }: Choices) {
    const at = editor.selection?.anchor.path.slice(0, 1);
    Transforms.moveNodes(editor, { at, to: [below(editor.children.length)] });
  }

  const marks = ["bold", "italic", "underline", "strikethrough", "code", "highlight", "superscript", "subscript"];
  return {
    ...Object.fromEntries(marks.map((name) => [name, toggle(name)])),
    link(choices) {
      if (!editor.selection || Range.isCollapsed(editor.selection)) return;
      unlink();
      Transforms.wrapNodes(editor, element("link", [], { url: address(choices) }), { split: true });
    },
    unlink,
    paragraph: () => turnInto("paragraph"),
    heading: ({ below }) => turnInto(below(2) ? "heading-one" : "heading-two"),
    quote: () => turnInto("block-quote"),
    codeBlock: () => turnInto("code-line", "code-block"),
    bulletList: () => turnInto("list-item", "bulleted-list"),
    orderedList: () => turnInto("list-item", "numbered-list"),
    listStart: ({ below }) => set({ start: 2 + below(8) }, is("numbered-list")),
    taskList: () => turnInto("check-list-item"),
    tick: () => set({ checked: true }, is("check-list-item")),
    indent: () => above("list-item") && Transforms.wrapNodes(editor, element("bulleted-list", []), { at: above("list-item")?.[1] }),
    outdent: () => Transforms.unwrapNodes(editor, { match: isList, split: true }),
    align: () => set({ align: "center" }),
    hardBreak: () => editor.insertText("\n"),
    image: (choices) => insertBlock(element("image", undefined, { url: `${address(choices)}.png`, alt: choices.word() })),
    mention: ({ word }) => Transforms.insertNodes(editor, element("mention", undefined, { character: word() })),
    table: ({ word }) => insertBlock(element("table", [0, 1].map(() => element("table-row", [cell(word()), cell(word())])))),
    addRow() {
      const [row, path] = above("table-row") ?? [];
      if (row && path) Transforms.insertNodes(editor, element("table-row", row.children.map(() => cell())), { at: Path.next(path) });
    },
    deleteRow: () => above("table-row") && Transforms.removeNodes(editor, { at: above("table-row")?.[1] }),
    mergeCells,
    moveBlock,
  };
}
