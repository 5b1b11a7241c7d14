// What a real Slate editor makes of each state and the operations that come after it.

import { createEditor, Editor, Operation } from "slate";
import type { Descendant } from "slate";
import { answer } from "./harness.ts";

await answer((cases: { state: Descendant[]; patches: unknown }[]) =>
  cases.map(({ state, patches }) => {
    if (!Operation.isOperationList(patches)) throw new Error(`not operations: ${JSON.stringify(patches)}`);
    const editor = createEditor();
    editor.children = state;
    Editor.setNormalizing(editor, false);
    for (const operation of patches) editor.apply(operation);
    return editor.children;
  }),
);
