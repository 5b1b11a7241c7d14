// The real editors, under jsdom. Each is loaded when it is asked for.

import "./dom.ts";
import type { Driver } from "./driver.ts";

export type { Driver, Peer } from "./driver.ts";
export type { Choices, Editor } from "./editor.ts";

const drivers = {
  tiptap: () => import("./tiptap-yjs.ts"),
  blocknote: () => import("./blocknote.ts"),
  lexical: () => import("./lexical.ts"),
  quill: () => import("./quill-yjs.ts"),
  slate: () => import("./slate-yjs.ts"),
  "tiptap-steps": () => import("./tiptap-steps.ts"),
  "quill-deltas": () => import("./quill-deltas.ts"),
  "slate-operations": () => import("./slate-operations.ts"),
  codemirror: () => import("./codemirror.ts"),
};

export type EditorName = keyof typeof drivers;

export async function load(name: EditorName): Promise<Driver> {
  return (await drivers[name]()).driver;
}
