// A scripted stand-in for a language model. It edits on the server, on behalf of whoever asked.

import type { Hocuspocus } from "@hocuspocus/server";
import * as Y from "yjs";

const SHORTER = { "in order to": "to", "at this point in time": "now", "very ": "" };

/** One direct connection is one run, which the history panel can revert. */
export async function assist(hocuspocus: Hocuspocus, name: string, userId: string): Promise<void> {
  const run = await hocuspocus.openDirectConnection(name, { userId, agent: "Assistant" });
  try {
    await run.transact((doc) => shorten(doc.getXmlFragment("default")));
    await run.transact((doc) => {
      const paragraph = new Y.XmlElement("paragraph");
      paragraph.insert(0, [new Y.XmlText("Next step: agree on a date, and tell everyone.")]);
      doc.getXmlFragment("default").push([paragraph]);
    });
  } finally {
    await run.disconnect();
  }
}

function shorten(fragment: Y.XmlFragment): void {
  for (const text of fragment.createTreeWalker(() => true)) {
    if (!(text instanceof Y.XmlText)) continue;
    for (const [long, short] of Object.entries(SHORTER)) {
      const parts: { insert: string }[] = text.toDelta();
      const plain = parts.map(({ insert }) => insert).join("");
      const at = plain.search(new RegExp(`\\b${long}`));
      if (at < 0) continue;
      text.delete(at, long.length);
      text.insert(at, short);
    }
  }
}
