// Quill without Yjs: it sends its changes as deltas, as under ShareDB.

import type { Driver } from "./driver.ts";
import { create, Delta, driveQuill, load } from "./quill.ts";

const MOST_CHANGES = 8;
const empty = new Delta().insert("\n");
const composed = (start: Delta, patches: unknown[]) =>
  (patches as Delta[]).reduce((sum, { ops }) => sum.compose(new Delta(ops)), start);

export const driver: Driver = {
  format: "delta",
  snapshot: { ops: empty.ops },
  load: (documents) => load(documents).map(({ ops }) => ({ ops })),
  join(patches) {
    const [quill, unsent] = [create(), [] as Delta[]];
    /** Quill may make something else of a change than it says. It then sends the difference. */
    function follow(expected: Delta, change: () => unknown) {
      change();
      quill.update("silent");
      const repair = expected.diff(quill.getContents());
      if (repair.ops.length > 0) unsent.push(repair);
    }
    const start = composed(empty, patches);
    follow(start, () => quill.setContents(start, "silent"));
    let isReceiving = false;
    quill.on("text-change", (change: Delta) => isReceiving || unsent.push(change));
    return {
      editor: driveQuill(quill),
      receive(patches) {
        isReceiving = true;
        const change = composed(new Delta(), patches);
        follow(quill.getContents().compose(change), () => quill.updateContents(change, "api"));
        isReceiving = false;
      },
      take() {
        // The table module answers a change with more cells, which Quill reports at its next update.
        for (let count = -1; count < unsent.length && count < MOST_CHANGES; quill.update()) count = unsent.length;
        if (unsent.length >= MOST_CHANGES) throw new Error("the editor adds cells without end");
        return unsent.splice(0).map(({ ops }) => ({ ops }));
      },
    };
  },
};
