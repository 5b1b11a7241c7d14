// Two updates: a draft, then edits to it together with comment threads as editors keep them.

import * as Y from "yjs";
import { answer } from "../harness.ts";

const thread = (fields: Record<string, unknown>) =>
  new Y.Map(Object.entries({ id: "t1", comments: Y.Array.from([new Y.Map([["id", "c1"]])]), ...fields }));

await answer(() => {
  const [doc, updates] = [new Y.Doc(), [] as string[]];
  doc.on("update", (update) => updates.push(Buffer.from(update).toString("base64")));
  doc.transact(() => {
    doc.getText("title").insert(0, "Draft");
    doc.getText("body").insert(0, "Text");
  });
  doc.transact(() => {
    doc.getText("title").insert(5, " two");
    doc.getText("body").insert(4, " and more");
    const blockNote = { createdAt: 1, updatedAt: 1, resolved: false };
    doc.getMap("threads").set("t1", thread(blockNote));
    doc.getMap("discussions").set("t1", thread(blockNote));
    doc.getArray("__tiptapcollab__threads").push([thread({ createdAt: 1 })]);
    doc.getArray("comments").push([thread({ type: "thread", quote: "Text" })]);
    // The content of an application, although it has comments.
    doc.getMap("cards").set("t1", thread({ title: "Buy milk", resolved: false }));
  });
  return updates;
});
