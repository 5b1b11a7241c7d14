// Quill with y-quill, on the root `quill`.

import { QuillBinding } from "y-quill";
import { create, type Delta, driveQuill, load } from "./quill.ts";
import { boundToYjs } from "./yjs.ts";

export const driver = boundToYjs(
  (doc) => {
    const quill = create();
    const binding = new QuillBinding(doc.getText("quill"), quill);
    return { ...driveQuill(quill), json: () => trimmed(quill.getContents()), close: () => binding.destroy() };
  },
  (documents) => load(documents).map(trimmed),
);

/** y-quill does not store an editor's last line feed, so editors differ in the empty lines at their ends. */
function trimmed({ ops }: Delta) {
  return ops.flatMap((op, index) => {
    if (index < ops.length - 1 || op.attributes || typeof op.insert !== "string") return [op];
    const insert = op.insert.replace(/\n+$/, "");
    return insert ? [{ insert }] : [];
  });
}
