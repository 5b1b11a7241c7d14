// ProseMirror's own state and plugins, with no view to draw them.

import type { TestContext } from "node:test";
import { sendableSteps } from "prosemirror-collab";
import type { Schema } from "prosemirror-model";
import { EditorState, type Plugin, type Transaction } from "prosemirror-state";
import { type CollabError, connect, type Endpoint } from "../../src/prosemirror/index.ts";

export async function openEditor(
  t: TestContext,
  schema: Schema,
  endpoint: Endpoint,
  own: Plugin[] = [],
) {
  const { doc, plugins } = await connect(endpoint, {
    onError: (error) => view.errors.push(error),
    onSchemaChange: () => view.schemaChanges++,
  });
  const view = {
    state: EditorState.create({ doc: schema.nodeFromJSON(doc), plugins: [...plugins, ...own] }),
    errors: [] as CollabError[],
    schemaChanges: 0,
    dispatch(transaction: Transaction) {
      const before = view.state;
      view.state = before.apply(transaction);
      for (const each of pluginViews) each?.update?.(view as never, before);
    },
    type: (text: string, at = 1) => view.dispatch(view.state.tr.insertText(text, at)),
    text: () => view.state.doc.textContent,
    isSaved: () => !sendableSteps(view.state),
  };
  const pluginViews = plugins.map(({ spec }) => spec.view?.(view as never));
  t.after(() => pluginViews.map((each) => each?.destroy?.()));
  return view;
}

export type TestEditor = Awaited<ReturnType<typeof openEditor>>;
