// In the editor: a CodeMirror state's part in the exchange with its authority.

import { collab, receiveUpdates, sendableUpdates } from "@codemirror/collab";
import {
  ChangeSet,
  type EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Transaction,
} from "@codemirror/state";
import { MAX_UPDATES } from "../authority/protocol.ts";
import type { SyncedEditor } from "../authority/sync.ts";
import type { Changes } from "./authority.ts";

interface View {
  readonly state: EditorState;
  dispatch(transactions: readonly Transaction[]): void;
}

const moveTo = StateEffect.define<string>();

/** The extension for a state at `revision`, and what `Sync` needs of a view that has it. */
export function collabAt(revision: string) {
  const field = StateField.define<string>({
    create: () => revision,
    update: (value, { effects }) => effects.find((effect) => effect.is(moveTo))?.value ?? value,
  });
  const extension: Extension = [collab(), field];
  const editorOf = (view: View): SyncedEditor<Changes> => ({
    revision: () => view.state.field(field),
    unconfirmed: () =>
      sendableUpdates(view.state)
        .slice(0, MAX_UPDATES)
        .map(({ clientID, changes }) => ({ clientID, changes: changes.toJSON() })),
    receive(pulled) {
      const updates = pulled.updates.map(({ clientID, changes }) => ({
        clientID: String(clientID),
        changes: ChangeSet.fromJSON(changes),
      }));
      const received = receiveUpdates(view.state, updates);
      const moved = received.state.update({ effects: moveTo.of(pulled.revision), filter: false });
      view.dispatch([received, moved]);
    },
  });
  return { extension, editorOf };
}
