// CodeMirror's own state and collab extension, with no view to draw them.

import type { TestContext } from "node:test";
import { sendableUpdates } from "@codemirror/collab";
import { type ChangeSpec, EditorState, Text, type Transaction } from "@codemirror/state";
import { ask, type Endpoint } from "../../src/authority/endpoint.ts";
import type { CollabError, Loaded } from "../../src/authority/protocol.ts";
import { Sync } from "../../src/authority/sync.ts";
import { collabAt } from "../../src/codemirror/editor.ts";

export async function openEditor(t: TestContext, endpoint: Endpoint) {
  const { doc, revision } = await ask<Loaded>(endpoint, { type: "load" });
  const { extension, editorOf } = collabAt(revision);
  const view = {
    state: EditorState.create({ doc: Text.of(doc as string[]), extensions: extension }),
    errors: [] as CollabError[],
    dispatch(transactions: readonly Transaction[]) {
      for (const { state } of transactions) view.state = state;
      sync.update();
    },
    change: (changes: ChangeSpec) => view.dispatch([view.state.update({ changes })]),
    text: () => view.state.doc.toString(),
    isSaved: () => sendableUpdates(view.state).length === 0,
  };
  const sync = new Sync(endpoint, editorOf(view), { onError: (error) => view.errors.push(error) });
  t.after(() => sync.destroy());
  return view;
}
