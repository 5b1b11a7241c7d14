// Tiptap without Yjs: it sends its steps, as under prosemirror-collab.

import { Extension, getSchema } from "@tiptap/core";
import { closeHistory, history, redo, undo } from "@tiptap/pm/history";
import { Step, Transform } from "@tiptap/pm/transform";
import type { Driver } from "./driver.ts";
import { schemaJson } from "./prosemirror.ts";
import { create, driveTiptap, EXTENSIONS, load } from "./tiptap.ts";

const schema = getSchema(EXTENSIONS);
const empty = schema.node("doc", null, schema.node("paragraph"));
const History = Extension.create({ addProseMirrorPlugins: () => [history({ newGroupDelay: Number.MAX_SAFE_INTEGER })] });

/** Throws at a step that does not fit, which includes one that breaks a content expression. */
function applied<T extends Transform>(transform: T, steps: unknown[]) {
  for (const step of steps) transform.step(Step.fromJSON(transform.doc.type.schema, step));
  return transform;
}

export const driver: Driver = {
  format: "prosemirror",
  snapshot: { schema: schemaJson(schema), doc: empty.toJSON() },
  load,
  join(patches) {
    const [editor, unsent] = [create([History], applied(new Transform(empty), patches).doc.toJSON()), [] as unknown[]];
    const { view } = editor;
    editor.on("transaction", ({ transaction, appendedTransactions }) => {
      const own = [transaction, ...appendedTransactions].filter((each) => !each.getMeta("remote"));
      unsent.push(...own.flatMap(({ steps }) => steps.map((step) => step.toJSON())));
    });
    return {
      editor: {
        ...driveTiptap(editor),
        undo: () => void undo(view.state, view.dispatch),
        redo: () => void redo(view.state, view.dispatch),
        pause: () => view.dispatch(closeHistory(view.state.tr)),
      },
      receive: (steps) => view.dispatch(applied(view.state.tr, steps).setMeta("remote", true).setMeta("addToHistory", false)),
      take: () => unsent.splice(0),
    };
  },
};
