// A page with BlockNote, bound to Hocuspocus, and with its own version history sidebar.

import { BlockNoteEditor } from "@blocknote/core";
import { withCollaboration, YjsVersioningExtension } from "@blocknote/core/yjs";
import { BlockNoteView } from "@blocknote/mantine";
import { VersioningSidebar } from "@blocknote/react/versioning";
import { HocuspocusProvider } from "@hocuspocus/provider";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

import { AnnalsVersionStorage } from "../../src/blocknote/index.ts";

const query = new URLSearchParams(location.search);
const [url, sync, docId, user] = ["url", "sync", "doc", "user"].map((key) => query.get(key) ?? "");
const provider = new HocuspocusProvider({ url: sync, name: docId, token: user });
const ydoc = provider.document;

const getToken = () => fetch(`/token?${user}`).then((reply) => reply.text());
const storage = new AnnalsVersionStorage({ url, docId, getToken, ydoc });
const resolveUsers = async (ids: string[]) =>
  ids.map((id) => ({ id, username: id.toUpperCase(), avatarUrl: "" }));

const editor = BlockNoteEditor.create(
  withCollaboration({
    collaboration: { fragment: ydoc.getXmlFragment("blocks"), user: { name: user, color: "#08c" } },
    extensions: [YjsVersioningExtension({ storage, resolveUsers })],
  }),
);

function App() {
  const [isOpen, setOpen] = useState(false);
  return createElement(
    BlockNoteView,
    { editor: editor as never },
    isOpen
      ? createElement(VersioningSidebar, { onClose: () => setOpen(false) })
      : createElement("button", { type: "button", onClick: () => setOpen(true) }, "History"),
  );
}

const root = createRoot(document.body.appendChild(document.createElement("main")));
provider.on("synced", () => root.render(createElement(App)));
