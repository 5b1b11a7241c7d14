// Many documents of a few entries each, where the cost of a document decides.

import { annals } from "../peers/annals.ts";
import { PlainTables } from "../peers/plain.ts";
import { type Figure, number, timed } from "../report.ts";
import { inParallel, Stage } from "../stage.ts";
import { Loop, Trace } from "../trace.ts";

const DOCUMENTS = 5000;
const ENTRIES = 20;
const WRITERS = 64;

export function small(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const entries = new Loop(new Trace("clownschool")).entries(1, ENTRIES);
    const peers = [annals(stage, "opaque"), await PlainTables.create(stage.pool)];
    const perDocument = async (from = [0, 0]) => [
      (await stage.bytes("annals")) / DOCUMENTS - from[0],
      (await stage.bytes("public")) / DOCUMENTS - from[1],
    ];
    const empty = await perDocument();
    const [created, written]: number[][] = [[], []];
    const rate = async (work: (id: string) => Promise<unknown>) =>
      (DOCUMENTS * 1000) /
      (await timed(() => inParallel(DOCUMENTS, WRITERS, (index) => work(`doc-${index}`))));
    for (const peer of peers) {
      created.push(await rate((id) => peer.create(id, [], "")));
      written.push(
        await rate(async (id) => {
          for (const entry of entries) await peer.append(id, entry);
        }),
      );
    }
    await stage.compact();
    await stage.pool.query("VACUUM");
    const asLeft = await perDocument(empty);
    await stage.pool.query("VACUUM FULL");
    const rewritten = await perDocument(empty);
    const figure = (name: string, [ours, theirs]: number[], ratio: number) => ({
      name: `Documents of ${ENTRIES} entries, ${name}`,
      annals: number(ours),
      other: `plain tables ${number(theirs)}`,
      ratio,
    });
    return [
      { ...figure("created a second", created, created[0] / created[1]), atLeast: 1 },
      figure("written a second", written, written[0] / written[1]),
      figure("bytes each", asLeft, asLeft[1] / asLeft[0]),
      figure("bytes each after `VACUUM FULL`", rewritten, rewritten[1] / rewritten[0]),
    ];
  });
}
