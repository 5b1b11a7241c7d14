// Slate without Yjs: it sends its operations. It has no undo, since Slate's own ignores others' edits.

import { Editor, type Operation } from "slate";
import type { Driver } from "./driver.ts";
import { create, driveSlate, load } from "./slate.ts";
import { element } from "./slate-commands.ts";

const empty = () => [element("paragraph")];
const nothing = () => {};
/** The marks of an empty leaf are only those of the next key. */
const saved = (children: unknown) => JSON.parse(JSON.stringify(children), (_, value) => (value?.text === "" ? { text: "" } : value));

export const driver: Driver = {
  format: "slate",
  snapshot: empty(),
  load: (documents) => load(documents).map(saved),
  join(patches) {
    const [editor, unsent] = [Object.assign(create(), { children: empty() }), [] as Operation[]];
    const { apply } = editor;
    editor.apply = (operation) => {
      if (operation.type !== "set_selection") unsent.push(operation);
      apply(operation);
    };
    const receive = (operations: unknown[]) =>
      Editor.withoutNormalizing(editor, () => {
        for (const operation of structuredClone(operations)) apply(operation as Operation);
      });
    const json = () => saved(editor.children);
    receive(patches);
    return {
      editor: { ...driveSlate(editor, nothing), json, undo: nothing, redo: nothing, pause: nothing, close: nothing },
      receive,
      take: () => unsent.splice(0),
    };
  },
};
