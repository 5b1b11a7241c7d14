// Random editing in a real Slate editor: the operations of each step, and the content after it.

import { createEditor, Editor, Element, Node, Path, Transforms } from "slate";
import type { BaseElement, Descendant, Operation, Point } from "slate";
import { answer, seeded } from "./harness.ts";

declare module "slate" {
  interface CustomTypes {
    Element: BaseElement & { type?: string; url?: string; data?: unknown };
    Text: { text: string; bold?: boolean };
  }
}

interface Input {
  seeds: number[];
  steps: number;
  start: Descendant[];
  /** The characters that each user types. */
  alphabets: Record<string, string>;
}

function session(seed: number, { steps, start, alphabets }: Input) {
  const { below, pick } = seeded(seed);
  const editor = createEditor();
  editor.children = start;
  editor.isInline = (element) => element.type === "link";
  let patches: Operation[] = [];
  const { apply } = editor;
  editor.apply = (operation) => {
    patches.push(operation);
    apply(operation);
  };

  let alphabet: string[] = [];
  const word = () => Array.from({ length: 1 + below(8) }, () => pick(alphabet)).join("");
  const paragraph = () => ({ type: "paragraph", children: [{ text: word() }] });
  const isBlock = (node: Node) => Element.isElement(node) && Editor.isBlock(editor, node);
  const block = () => pick([...Node.descendants(editor)].filter(([node]) => isBlock(node)))[1];
  const point = (): Point => {
    const [leaf, path] = pick([...Node.texts(editor)]);
    const characters = [...leaf.text];
    return { path, offset: characters.slice(0, below(characters.length + 1)).join("").length };
  };
  const range = () => ({ anchor: point(), focus: point() });

  const type = () => Transforms.insertText(editor, word(), { at: point() });
  const actions = [
    type,
    type,
    type,
    () => Transforms.select(editor, range()),
    () => Transforms.delete(editor, { at: point(), distance: 1 + below(4), reverse: true }),
    () => Transforms.delete(editor, { at: range() }),
    () => Transforms.splitNodes(editor, { at: point(), always: true }),
    () => Transforms.splitNodes(editor, { at: point(), mode: "highest", always: true }),
    () => Transforms.delete(editor, { at: Editor.start(editor, block()), reverse: true }),
    () => Transforms.insertNodes(editor, paragraph(), { at: block() }),
    () => Transforms.insertFragment(editor, [paragraph(), paragraph()], { at: point() }),
    () => Transforms.removeNodes(editor, { at: block() }),
    () => Transforms.setNodes(editor, { type: "heading", data: [{ n: below(9) }] }, { at: block() }),
    () => Transforms.unsetNodes(editor, "data", { at: block() }),
    () => Transforms.setNodes(editor, { bold: true }, { at: range(), match: Node.isText, split: true }),
    () => Transforms.unsetNodes(editor, "bold", { at: range(), match: Node.isText, split: true }),
    () => Transforms.wrapNodes(editor, { type: "quote", children: [] }, { at: range() }),
    () => Transforms.wrapNodes(editor, { type: "link", url: "/a", children: [] }, { at: range(), split: true }),
    () => Transforms.unwrapNodes(editor, { at: block() }),
    () => Transforms.moveNodes(editor, { at: block(), to: [editor.children.length] }),
    () => {
      const [at, to] = [block(), block()];
      if (!Path.isAncestor(at, to)) Transforms.moveNodes(editor, { at, to });
    },
  ];

  return Array.from({ length: steps }, () => {
    const userId = pick(Object.keys(alphabets));
    alphabet = [...alphabets[userId]];
    patches = [];
    pick(actions)();
    if (editor.children.length === 0) Transforms.insertNodes(editor, paragraph(), { at: [0] });
    return { userId, patches, state: editor.children, text: Node.string(editor) };
  });
}

await answer((input: Input) => input.seeds.map((seed) => session(seed, input)));
