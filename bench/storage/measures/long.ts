// What an edit costs to store, import and export, as a document's history grows.

import assert from "node:assert/strict";
import { type Figure, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { archive } from "../together.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";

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
