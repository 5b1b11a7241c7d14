// Tiptap with y-prosemirror, on the root `default`.

import { Collaboration } from "@tiptap/extension-collaboration";
import { create, driveTiptap, load } from "./tiptap.ts";
import { driveBinding } from "./y-prosemirror.ts";
import { boundToYjs } from "./yjs.ts";

export const driver = boundToYjs((document) => {
  const editor = create([Collaboration.configure({ document })]);
  return { ...driveTiptap(editor), ...driveBinding(editor.view) };
}, load);
