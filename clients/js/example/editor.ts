// The page: a Tiptap editor that knows only Hocuspocus, and Annals' history panel.

import { HocuspocusProvider } from "@hocuspocus/provider";
import { Editor } from "@tiptap/core";
import { Collaboration } from "@tiptap/extension-collaboration";
import { StarterKit } from "@tiptap/starter-kit";

// In your own project: "annals-client/element".
import "../src/element/index.ts";

/** The server fills this in. */
declare const ANNALS_URL: string;

const query = new URLSearchParams(location.search);
const user = query.get("user") || "ann";
const name = query.get("doc") || "tiptap-example";

function show(id: string, text: string) {
  document.getElementById(id)?.replaceChildren(text);
}

const provider = new HocuspocusProvider({ url: `ws://${location.host}`, name, token: user });

const editor = new Editor({
  element: document.getElementById("editor"),
  extensions: [
    StarterKit.configure({ undoRedo: false }),
    Collaboration.configure({ document: provider.document }),
  ],
  editorProps: { attributes: { "aria-label": "Document" } },
});

const getToken = () => fetch(`/token${location.search}`).then((reply) => reply.text());
Object.assign(document.getElementById("history") ?? {}, { url: ANNALS_URL, doc: name, getToken });

document
  .getElementById("assist")
  ?.addEventListener("click", () => provider.sendStateless("assist"));

function stop(reason: string) {
  show(
    "status",
    reason === "erased" ? "This document was erased" : `Not saved (${reason}). Reload to go on.`,
  );
  provider.destroy();
  editor.setEditable(false);
  if (reason === "erased") editor.destroy();
}

show("who", user);
provider.on("unsyncedChanges", () =>
  show("status", provider.hasUnsyncedChanges ? "Saving…" : "Saved"),
);
provider.on("authenticationFailed", ({ reason }: { reason: string }) => stop(reason));
provider.on("close", ({ event }: { event: CloseEvent }) => {
  if (["erased", "invalid_patch", "invalid_request", "too_large"].includes(event.reason))
    stop(event.reason);
  else show("status", "Offline");
});
