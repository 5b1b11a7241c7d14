// In the editor: opens a document for a CodeMirror view.

import { type Extension, Text } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { ask, type Endpoint } from "../authority/endpoint.ts";
import type { Loaded } from "../authority/protocol.ts";
import { type ConnectOptions, Sync } from "../authority/sync.ts";
import { collabAt } from "./editor.ts";

/** Loads the document. One view with this `doc` and `extension` stays in step until it is destroyed. */
export async function connect(
  endpoint: Endpoint,
  options: ConnectOptions = {},
): Promise<{ doc: Text; extension: Extension }> {
  const { doc, revision } = await ask<Loaded>(endpoint, { type: "load" });
  const { extension, editorOf } = collabAt(revision);
  const sync = ViewPlugin.define((view) => new Sync(endpoint, editorOf(view), options));
  return { doc: Text.of(doc as string[]), extension: [extension, sync] };
}
