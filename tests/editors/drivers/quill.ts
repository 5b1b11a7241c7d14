// Quill, with its table module and a mention laid out as quill-mention's.

import Quill, { Parchment } from "quill";
import type DeltaModule from "quill-delta";
import type Table from "quill/modules/table.js";
import { address, type Choices, type Editor, locate, type Piece, textOf } from "./editor.ts";

// Quill declares its types for bundlers, which unwrap a CommonJS default export.
export type Delta = DeltaModule.default;
export const Delta: new (ops?: DeltaModule.Op[]) => Delta = Quill.import("delta") as never;

const PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";

class Mention extends Parchment.EmbedBlot {
  static blotName = "mention";
  static tagName = "span";
  static className = "mention";

  static create(value: Record<string, string>) {
    // biome-ignore lint/complexity/noThisInStatic: Parchment reads the tag from the subclass.
    const node = super.create() as HTMLElement;
    Object.assign(node.dataset, value);
    return node;
  }

  static value = (node: HTMLElement) => ({ ...node.dataset });
}
Quill.register(Mention);

export function create() {
  const element = document.body.appendChild(document.createElement("div"));
  const history = { userOnly: true, delay: Number.MAX_SAFE_INTEGER };
  return new Quill(element, { modules: { table: true, history } });
}

export function load(documents: unknown[]) {
  const quill = create();
  return (documents as Delta[]).map(({ ops }): Delta => {
    if (!String(ops.at(-1)?.insert).endsWith("\n")) throw new Error("a Quill document must end with a line feed");
    quill.setContents(ops, "silent");
    return quill.getContents();
  });
}

export function driveQuill(quill: Quill): Editor {
  const table = quill.getModule("table") as Table;
  let index = 0;
  let length = 0;

  function pieces() {
    let next = 0;
    const content: Delta = quill.getContents(0, quill.getLength() - 1);
    return content.map(({ insert }: DeltaModule.Op): Piece<number> => {
      const start = next;
      next += typeof insert === "string" ? insert.length : 1;
      if (typeof insert === "string") return { text: insert, at: (offset) => start + offset };
      const mention = insert?.mention as Record<string, string> | undefined;
      const text = mention ? mention.denotationChar + mention.value : "";
      return { text, at: (offset) => start + Number(offset === text.length) };
    });
  }
  const position = (offset: number) => locate(pieces(), offset) ?? 0;

  // After an edit, the table module adds missing cells to the page. A browser reports them to Quill
  // in a microtask. Left unreported, they would shift the next edit to other letters than it names.
  const flushed = <Input extends unknown[]>(change: (...input: Input) => unknown) => (...input: Input) => {
    change(...input);
    quill.update();
  };
  const update = flushed((change: Delta) => quill.updateContents(change, "user"));

  function replace(content: Delta) {
    update(new Delta().retain(index).delete(length).concat(content));
    [index, length] = [index + content.length(), 0];
  }
  function move(from: number, size: number, to: number) {
    const removal = new Delta().retain(from).delete(size);
    const insertion = new Delta().retain(removal.transformPosition(to)).concat(quill.getContents(from, size));
    update(removal.compose(insertion));
  }
  /** Runs what reads the browser's selection. */
  const selected = (run: () => unknown) => () => {
    quill.setSelection(index, length, "silent");
    flushed(run)();
    const range = quill.getSelection();
    [index, length] = range ? [range.index, range.length] : [index, 0];
  };
  const press = (key: string) => quill.root.dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
  const formats = () => quill.getFormat(index, length);
  const mark = (name: string, value: unknown) => quill.formatText(index, length, name, value, "user");
  const toggle = (name: string, value: unknown = true) => () => mark(name, formats()[name] ? false : value);
  const line = flushed((name: string, value: unknown) => quill.formatLine(index, length, name, value, "user"));
  const lineAt = (at: number) => at - quill.getLine(at)[1];

  function moveBlock({ below }: Choices) {
    const [block] = quill.getLine(index);
    const [from, to] = [lineAt(index), lineAt(below(quill.getLength()))];
    const last = from + (block?.length() ?? 0) === quill.getLength();
    if (block && !last && from !== to) move(from, block.length(), to);
  }

  return {
    text: () => textOf(pieces()),
    json: () => ({ ops: quill.getContents().ops }),
    select(from, to = from) {
      [index, length] = [position(from), position(to) - position(from)];
    },
    type(text) {
      const inline = Object.entries(formats()).filter(([name]) => quill.scroll.query(name, Parchment.Scope.INLINE));
      replace(new Delta().insert(text, Object.fromEntries(inline)));
    },
    backspace: selected(() => {
      if (!press("Backspace")) return;
      // Inside a line, Quill leaves the key to the browser.
      const size = /[\udc00-\udfff]/.test(quill.getText(index - 1, 1)) ? 2 : 1;
      if (index > 0) quill.deleteText(index - size, size, "user");
    }),
    enter: selected(() => press("Enter")),
    cut() {
      const content = quill.getContents(index, length);
      replace(new Delta());
      return () => replace(content);
    },
    drag: (to) => move(index, length, position(to)),
    undo: flushed(() => quill.history.undo()),
    redo: flushed(() => quill.history.redo()),
    pause() {
      quill.history.cutoff();
      quill.history.lastRecorded = -Number.MAX_SAFE_INTEGER;
    },
    close: () => quill.container.remove(),
    commands: {
      bold: toggle("bold"),
      italic: toggle("italic"),
      underline: toggle("underline"),
      strike: toggle("strike"),
      code: toggle("code"),
      highlight: toggle("background", "#ffff00"),
      color: toggle("color", "#ff0000"),
      font: toggle("font", "serif"),
      size: toggle("size", "large"),
      superscript: toggle("script", "super"),
      subscript: toggle("script", "sub"),
      link: (choices) => mark("link", address(choices)),
      unlink: () => mark("link", false),
      paragraph: flushed(() => quill.removeFormat(index, length, "user")),
      heading: ({ below }) => line("header", 1 + below(3)),
      quote: () => line("blockquote", true),
      codeBlock: () => line("code-block", "plain"),
      bulletList: () => line("list", "bullet"),
      orderedList: () => line("list", "ordered"),
      taskList: () => line("list", "unchecked"),
      tick: () => line("list", "checked"),
      indent: () => line("indent", "+1"),
      outdent: () => line("indent", "-1"),
      align: () => line("align", "center"),
      direction: () => line("direction", "rtl"),
      image: ({ word }) => replace(new Delta().insert({ image: PIXEL }, { alt: word() })),
      mention: ({ word }) => replace(new Delta().insert({ mention: { id: word(), denotationChar: "@", value: word() } })),
      table: selected(() => formats().table || table.insertTable(2, 2)),
      addRow: selected(() => table.insertRowBelow()),
      addColumn: selected(() => table.insertColumnLeft()),
      deleteRow: selected(() => table.deleteRow()),
      deleteColumn: selected(() => table.deleteColumn()),
      moveBlock,
    },
  };
}
