// Long documents in which three people type at once, each a real history in a paragraph of their own.

import assert from "node:assert/strict";
import * as Y from "yjs";
import { type Figure, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { Loop, type Patch, TEXT_TRACES, Trace } from "../trace.ts";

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

function archive(id: string, format: "text" | "yjs", edits: number, loops: Loop[]): Buffer {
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

/** For each edit. */
async function costs(stage: Stage, format: "text" | "yjs", edits: number, loops: Loop[]) {
  const [client, lines] = [
    stage.client(await stage.server.tenant()),
    archive("doc", format, edits, loops),
  ];
  const importMs = await timed(() => client.importArchive(lines));
  assert.equal((await client.verifyDoc("doc")).ok, true);
  let exported = 0;
  for await (const piece of client.exportDoc("doc")) exported += piece.length;
  const bytes = (await client.getUsage()).storedBytes / edits;
  return { bytes, importMicros: (1000 * importMs) / edits, exportRatio: exported / lines.length };
}

export function long(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name)));
    const figures: Figure[] = [];
    for (const [format, edits] of [
      ["yjs", 6000],
      ["text", 100_000],
    ] as const) {
      const short = await costs(stage, format, edits, loops);
      const long = await costs(stage, format, 10 * edits, loops);
      const name = `\`${format}\`, ${number(10 * edits)} edits`;
      const growth = (what: string, of: "bytes" | "importMicros") => ({
        name: `${what}, ${name}`,
        annals: number(long[of]),
        other: `a tenth of the edits ${number(short[of])}`,
        ratio: long[of] / short[of],
        atMost: 1.1,
      });
      const alone = (what: string, ratio: number, atMost: number) => ({
        name: `${what}, ${name}`,
        annals: number(ratio),
        other: "",
        ratio,
        atMost,
      });
      figures.push(
        alone("Bytes an edit", long.bytes, 12),
        growth("Growth of the bytes an edit", "bytes"),
        growth("Microseconds of import an edit", "importMicros"),
        alone("An export against the archive", long.exportRatio, 1.5),
      );
    }
    return figures;
  });
}
