// The real editors with their Yjs bindings, under jsdom. Each is loaded when it is asked for.

import "./dom.ts";
import type { Open } from "./editor.ts";

export type { Choices, Editor, Open } from "./editor.ts";

const drivers = {
  tiptap: () => import("./tiptap.ts"),
  blocknote: () => import("./blocknote.ts"),
  lexical: () => import("./lexical.ts"),
  quill: () => import("./quill.ts"),
  slate: () => import("./slate.ts"),
};

export type EditorName = keyof typeof drivers;

export async function load(name: EditorName): Promise<Open> {
  return (await drivers[name]()).open;
}
