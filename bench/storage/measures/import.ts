// Importing `seph-blog1`. Annals parses the archive and replays it; plain tables are handed the
// parsed entries and finished snapshots.

import assert from "node:assert/strict";
import { PlainTables } from "../peers/plain.ts";
import { type Figure, median, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { snapshots, Trace } from "../trace.ts";

const ROUNDS = 5;

export function importing(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const [client, plain] = [stage.client(), await PlainTables.create(stage.pool)];
    const trace = new Trace("seph-blog1");
    const texts = snapshots(trace.entries);
    const [ours, theirs]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const id = `doc-${round}`;
      const archive = trace.archive(id);
      ours.push(await timed(() => client.importArchive(archive)));
      theirs.push(await timed(() => plain.import(id, trace.entries, texts)));
      assert.equal((await client.state(id)).state, await plain.read(id));
    }
    return [
      {
        name: "Import of `seph-blog1`",
        annals: `${number(median(ours))} ms`,
        other: `plain tables ${number(median(theirs))} ms`,
        ratio: median(theirs) / median(ours),
        atLeast: 5,
      },
    ];
  });
}
