// CodeMirror's state and commands, which send their changes as `text` patches.

import * as commands from "@codemirror/commands";
import { EditorState, type StateCommand, Transaction, type TransactionSpec } from "@codemirror/state";
import type { Driver } from "./driver.ts";

interface Patch {
  at: number;
  delete?: number;
  insert?: string;
}

export const driver: Driver = {
  format: "text",
  snapshot: "",
  load: (documents) => documents.map((doc) => EditorState.create({ doc: doc as string }).doc.toString()),
  join(patches) {
    let state = EditorState.create({ extensions: commands.history({ newGroupDelay: Number.MAX_SAFE_INTEGER }) });
    const unsent: Patch[] = [];
    function dispatch(transaction: Transaction) {
      transaction.changes.iterChanges((from, to, at, _, text) => unsent.push({ at, delete: to - from, insert: text.toString() }));
      state = transaction.state;
    }
    function receive(patches: unknown[]) {
      for (const { at, delete: count = 0, insert } of patches as Patch[]) {
        const changes = { from: at, to: at + count, insert };
        state = state.update({ changes, annotations: Transaction.addToHistory.of(false) }).state;
      }
    }
    const update = (spec: TransactionSpec) => dispatch(state.update(spec));
    const run = (command: StateCommand) => () => void command({ state, dispatch });
    const type = (text: string) => update(state.replaceSelection(text));
    const selection = () => state.selection.main;
    const selected = () => state.sliceDoc(selection().from, selection().to);
    receive(patches);

    return {
      receive,
      take: () => unsent.splice(0),
      editor: {
        text: () => state.doc.toString(),
        json: () => state.doc.toString(),
        select: (anchor, head = anchor) => update({ selection: { anchor, head } }),
        type,
        backspace() {
          const { from, to, empty } = selection();
          const size = empty ? ([...state.sliceDoc(0, from)].at(-1)?.length ?? 0) : 0;
          update({ changes: { from: from - size, to } });
        },
        enter: run(commands.insertNewline),
        cut() {
          const text = selected();
          type("");
          return () => type(text);
        },
        drag: (from) => update({ changes: [{ from: selection().from, to: selection().to }, { from, insert: selected() }] }),
        undo: run(commands.undo),
        redo: run(commands.redo),
        pause: () => update({ annotations: commands.isolateHistory.of("full") }),
        commands: { indent: run(commands.indentMore), outdent: run(commands.indentLess), moveBlock: run(commands.moveLineUp) },
        close() {},
      },
    };
  },
};
