// Slate, with links, mentions and images.

import * as slate from "slate";
import { type Descendant, Element, Node, type Point, Transforms } from "slate";
import { locate, type Piece, textOf } from "./editor.ts";
import { commands, element, is, property } from "./slate-commands.ts";

export const create = () =>
  Object.assign(slate.createEditor(), { isInline: is("link", "mention"), isVoid: is("image", "mention") });

export function load(documents: unknown[]) {
  return documents.map((children) => {
    if (!Element.isElementList(children)) throw new Error("a Slate document must be a list of elements");
    const editor = Object.assign(create(), { children: children as Descendant[] });
    slate.Editor.normalize(editor, { force: true });
    return editor.children;
  });
}

/** `flush` comes after each change. */
export function driveSlate(editor: slate.Editor, flush: () => void) {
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
    select: flushed((from: number, to: number = from) => {
      if (pieces().length === 0) Transforms.insertNodes(editor, element("paragraph"), { at: [0] });
      const [anchor, focus] = [from, to].map((offset) => locate(pieces(), offset));
      if (anchor && focus) Transforms.select(editor, { anchor, focus });
    }),
    type: flushed((text: string) => editor.insertText(text)),
    backspace: flushed(() =>
      editor.selection && slate.Range.isExpanded(editor.selection) ? editor.deleteFragment() : editor.deleteBackward("character"),
    ),
    enter: flushed(() => editor.insertBreak()),
    cut() {
      const fragment = editor.getFragment();
      flushed(() => editor.deleteFragment())();
      return flushed(() => editor.insertFragment(structuredClone(fragment)));
    },
    drag: flushed((to: number) => {
      const fragment = structuredClone(editor.getFragment());
      const target = editor.pointRef(locate(pieces(), to) ?? editor.end([]));
      editor.deleteFragment();
      Transforms.select(editor, target.unref() ?? editor.end([]));
      editor.insertFragment(fragment);
    }),
    commands: Object.fromEntries(Object.entries(commands(editor)).map(([name, run]) => [name, flushed(run)])),
  };
}
