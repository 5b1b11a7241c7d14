// Steps for a document: those of ProseMirror's own transforms, and others that may not fit.

import type { Node, Schema } from "@tiptap/pm/model";
import { findWrapping, liftTarget, Transform } from "@tiptap/pm/transform";
import type { seeded } from "../harness.ts";

/** A document that is larger than this loses a part. */
const LARGEST = 160;
const POSITIONS = ["from", "to", "gapFrom", "gapTo", "pos"];

type Json = Record<string, unknown>;

export function randomSteps(schema: Schema, { below, pick }: ReturnType<typeof seeded>) {
  const word = () => Array.from({ length: 1 + below(6) }, () => pick([..."abc é🌊"])).join("");
  const attributes = () => ({ level: 1 + below(3), href: `/${below(2)}`, src: "a.png", label: word(), checked: below(2) === 1 });
  const mark = () => pick(Object.values(schema.marks)).create(attributes());
  const types = Object.values(schema.nodes).filter(({ name }) => name !== "text" && name !== "doc");
  const node = (name: string, ...content: Node[]) => schema.node(name, attributes(), content);
  const line = () => node("paragraph", schema.text(word()), schema.text(word(), [mark()]));
  const row = () => node("tableRow", node("tableCell", line()), node("tableHeader", line()));
  const blocks = [
    line,
    () => node("heading", schema.text(word()), node("mention"), node("hardBreak")),
    () => node("codeBlock", schema.text(word())),
    () => node("blockquote", line(), node("image")),
    () => node("bulletList", node("listItem", line(), node("taskList", node("taskItem", line()))), node("listItem", line())),
    () => node("table", row(), row()),
  ];
  const start = schema.node("doc", null, blocks.map((make) => make()));

  function range(doc: Node, most = 20) {
    const from = below(doc.content.size + 1);
    return [from, Math.min(doc.content.size, from + below(most))] as const;
  }
  const position = (doc: Node) => range(doc)[0];
  const slice = (doc: Node) => doc.slice(...range(doc), below(4) === 0);
  const blockRange = (doc: Node) => {
    const [from, to] = range(doc);
    return doc.resolve(from).blockRange(doc.resolve(to));
  };

  const transforms: ((tr: Transform, doc: Node) => unknown)[] = [
    (tr, doc) => tr.insert(position(doc), schema.text(word())),
    (tr, doc) => tr.insert(position(doc), pick(blocks)()),
    (tr, doc) => tr.replace(...range(doc), slice(pick([doc, start]))),
    (tr, doc) => tr.delete(...range(doc, 8)),
    (tr, doc) => tr.split(position(doc), 1 + below(2)),
    (tr, doc) => tr.join(position(doc)),
    (tr, doc) => tr.setBlockType(...range(doc), pick(types.filter((type) => type.isTextblock)), attributes()),
    (tr, doc) => tr.addMark(...range(doc), mark()),
    (tr, doc) => tr.removeMark(...range(doc)),
    (tr, doc) => {
      const blocks = blockRange(doc);
      const wrapping = blocks && findWrapping(blocks, pick(types));
      return wrapping && tr.wrap(blocks, wrapping);
    },
    (tr, doc) => {
      const blocks = blockRange(doc);
      const target = blocks && liftTarget(blocks);
      return blocks && target !== null && tr.lift(blocks, target);
    },
  ];

  function markStep(doc: Node) {
    const [from, to] = range(doc, 40);
    return { stepType: pick(["addMark", "removeMark"]), from, to, mark: mark().toJSON() };
  }
  function inlineNode(doc: Node) {
    const found = [position(doc)];
    doc.descendants((each, at) => void (each.isInline && !each.isText && found.push(at)));
    return pick(found);
  }
  const value = () => pick([{ value: word() }, { value: null }, { value: { a: [1] } }, {}]);
  const unchecked: ((doc: Node) => Json)[] = [
    (doc) => {
      const [from, to] = range(doc, 6);
      return { stepType: "replace", from, to: to + (below(20) ? 0 : LARGEST), slice: below(2) ? slice(doc).toJSON() : undefined, structure: !below(4) };
    },
    (doc) => {
      const [{ start: from, end: to }, inset] = [blockRange(doc) ?? { start: 0, end: 2 }, below(2)];
      const content = below(3) ? [pick(types).create(attributes()).toJSON()] : [];
      const gap = { gapFrom: from + inset, gapTo: to - inset, insert: content.length };
      return { stepType: "replaceAround", from, to, ...gap, slice: { content }, structure: below(2) === 0 };
    },
    markStep,
    (doc) => ({ stepType: "markSet", steps: Array.from({ length: below(4) }, () => markStep(doc)) }),
    (doc) => ({ stepType: "addNodeMark", pos: inlineNode(doc), mark: mark().toJSON() }),
    (doc) => {
      const pos = inlineNode(doc);
      return { stepType: "removeNodeMark", pos, mark: (doc.nodeAt(pos)?.marks[0] ?? mark()).toJSON() };
    },
    (doc) => ({ stepType: "attr", pos: position(doc), attr: pick(["textAlign", "label", "level", "other"]), ...value() }),
    () => ({ stepType: "docAttr", attr: pick(["lang", "other"]), ...value() }),
  ];

  /** Annals refuses a position inside a character, even in a step that leaves the character whole. */
  function splitsCharacter(doc: Node, step: Json): boolean {
    const isInside = (at: unknown) =>
      Number(at) <= doc.content.size && /\p{Surrogate}$/u.test(doc.resolve(Number(at)).nodeBefore?.text ?? "");
    return POSITIONS.some((key) => isInside(step[key])) || ((step.steps ?? []) as Json[]).some((each) => splitsCharacter(doc, each));
  }

  function next(doc: Node): Json[] {
    if (below(2)) return [pick(unchecked)(doc)].filter((step) => !splitsCharacter(doc, step));
    const tr = new Transform(doc);
    try {
      if (doc.content.size > LARGEST) tr.delete(...range(doc, LARGEST / 2));
      else pick(transforms)(tr, doc);
    } catch {
      // The steps before the one that failed are still good.
    }
    const steps: Json[] = tr.steps.map((step) => step.toJSON());
    const isFair = !steps.some((step, index) => splitsCharacter(tr.docs[index], step)) && !/\\ud[89a-f]/.test(JSON.stringify(steps));
    return isFair ? steps : [];
  }

  return { start, next };
}
