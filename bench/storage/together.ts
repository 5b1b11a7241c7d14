// Long documents in which three people type at once, each a real history in a paragraph of their own.

import * as Y from "yjs";
import { type Loop, type Patch, TEXT_TRACES } from "./trace.ts";

/** Turns an edit of one writer's paragraph into the patches of an entry. */
type Editor = (writer: number, patches: Patch[]) => unknown[];

function textEditor(): Editor {
  const lengths = TEXT_TRACES.map(() => 0);
  return (writer, patches) =>
    patches.map((patch) => {
      const start = lengths.slice(0, writer).reduce((sum, length) => sum + length, 0);
      lengths[writer] += (patch.insert?.length ?? 0) - (patch.delete ?? 0);
      return { ...patch, at: start + patch.at };
    });
}

/** Laid out as Tiptap does it. Nobody edits another's paragraph, so each writer has only their own. */
function yjsEditor(): Editor {
  const writers = TEXT_TRACES.map((_, writer) => {
    const [doc, text, updates] = [new Y.Doc(), new Y.XmlText(), [] as string[]];
    doc.clientID = 1_000_000_007 + writer;
    doc.on("update", (update: Uint8Array) => updates.push(Buffer.from(update).toString("base64")));
    const paragraph = new Y.XmlElement("paragraph");
    paragraph.insert(0, [text]);
    doc.getXmlFragment("default").push([paragraph]);
    return { doc, text, updates };
  });
  return (writer, patches) => {
    const { doc, text, updates } = writers[writer];
    doc.transact(() => {
      for (const { at, delete: count = 0, insert = "" } of patches) {
        text.delete(at, count);
        text.insert(at, insert);
      }
    });
    return updates.splice(0);
  };
}

export function archive(id: string, format: "text" | "yjs", edits: number, loops: Loop[]): Buffer {
  const edit = format === "yjs" ? yjsEditor() : textEditor();
  const lines = [JSON.stringify({ type: "document", id, format, snapshot: "", createdAt: 0 })];
  for (let seq = 1; seq <= edits; seq++) {
    const writer = (seq - 1) % loops.length;
    const patches = edit(writer, loops[writer].entry(Math.ceil(seq / loops.length)).patches);
    const author = { clientId: `tab-${writer}`, userId: `user-${writer}` };
    const createdAt = new Date(seq * 100).toISOString();
    lines.push(JSON.stringify({ type: "entry", seq, ...author, createdAt, patches }));
  }
  return Buffer.from(`${lines.join("\n")}\n`);
}
