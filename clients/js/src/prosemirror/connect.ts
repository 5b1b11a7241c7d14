// In the editor: opens a document for a ProseMirror view.

import { collab, receiveTransaction, sendableSteps } from "prosemirror-collab";
import { type EditorState, Plugin, type Transaction } from "prosemirror-state";
import { Step } from "prosemirror-transform";
import { ask, type Endpoint } from "../authority/endpoint.ts";
import type { Loaded } from "../authority/protocol.ts";
import { Sync, type SyncedEditor, type ConnectOptions as SyncOptions } from "../authority/sync.ts";
import type { Steps } from "./binding.ts";

export interface ConnectOptions extends SyncOptions {
  /** The document has moved to a later schema. The editor goes on until it meets content it lacks. */
  onSchemaChange?(): void;
}

interface View {
  readonly state: EditorState;
  dispatch(transaction: Transaction): void;
}

function editorOf(view: View, plugin: Plugin, options: ConnectOptions): SyncedEditor<Steps> {
  return {
    revision: () => plugin.getState(view.state),
    unconfirmed() {
      const sendable = sendableSteps(view.state);
      if (!sendable) return [];
      return [{ clientID: sendable.clientID, steps: sendable.steps.map((step) => step.toJSON()) }];
    },
    receive({ revision, updates }) {
      const { state } = view;
      const json = updates.flatMap(({ steps }) => steps);
      const steps = json.map((step) => Step.fromJSON(state.schema, step));
      const clientIDs = updates.flatMap(({ steps, clientID }) => steps.map(() => clientID));
      // Without it, what someone else types at the cursor would come between a user's letters.
      const received = receiveTransaction(state, steps, clientIDs, { mapSelectionBackward: true });
      // Tiptap would otherwise link what someone else has typed, in every open editor.
      received.setMeta(plugin, revision).setMeta("preventAutolink", true);
      if (state.applyTransaction(received).transactions.length === 0)
        throw new Error("a plugin's filterTransaction refuses it");
      view.dispatch(received);
      if (updates.some(({ schemaChanged }) => schemaChanged)) options.onSchemaChange?.();
    },
  };
}

/**
 * Loads the document, as the JSON of its top node. One view with this `doc` and these `plugins`
 * stays in step until it is destroyed.
 */
export async function connect(
  endpoint: Endpoint,
  options: ConnectOptions = {},
): Promise<{ doc: Record<string, unknown>; plugins: Plugin[] }> {
  const { doc, revision } = await ask<Loaded>(endpoint, { type: "load" });
  const plugin: Plugin<string> = new Plugin({
    state: {
      init: () => revision,
      apply: (transaction, value) => transaction.getMeta(plugin) ?? value,
    },
    view: (view) => new Sync(endpoint, editorOf(view, plugin, options), options),
  });
  return { doc: doc as Record<string, unknown>, plugins: [collab(), plugin] };
}
