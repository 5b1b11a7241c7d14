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
function trimmed(content: Delta) {
  const { insert, attributes } = content.ops[content.ops.length - 1];
  const blank = attributes ? "" : (String(insert).match(/\n*$/)?.[0] ?? "");
  const rest = content.slice(0, content.length() - blank.length);
  return { ops: String(rest.ops.at(-1)?.insert).endsWith("\n") ? rest.ops : rest.insert("\n").ops };
}
