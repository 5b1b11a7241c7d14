// Appends per second, of one tenant that has the node to itself.

import { annals } from "../peers/annals.ts";
import { PlainTables } from "../peers/plain.ts";
import { shareDb } from "../peers/sharedb.ts";
import { type Figure, number } from "../report.ts";
import { Stage } from "../stage.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";
import { type Pace, race, Writers } from "../writers.ts";

const TARGETS: [documents: number, plain?: number, shareDb?: number, p99?: number][] = [
  [1, undefined, 1.5],
  [64, 2.5],
  [1000, 5, undefined, 1],
];

export function appends(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name)));
    const peers = [
      annals(stage, "opaque"),
      annals(stage, "text"),
      await PlainTables.create(stage.pool),
      await shareDb(stage),
    ];
    const figures: Figure[] = [];
    for (const [count, overPlain, overShareDb, p99] of TARGETS) {
      const teams: Writers[] = [];
      for (const [index, peer] of peers.entries()) {
        teams.push(await Writers.create(peer, `doc-${index}-${count}`, count, loops));
        await teams[index].write(1);
      }
      const [opaque, text, plain, share] = await race(teams);
      const name = `Appends, ${count === 1 ? "one document" : `${number(count)} documents`}`;
      const rate = ({ perSecond }: Pace) => `${number(perSecond)}/s`;
      const against = (label: string, pace: Pace, atLeast?: number) => ({
        name,
        annals: rate(opaque),
        other: `${label} ${rate(pace)}`,
        ratio: opaque.perSecond / pace.perSecond,
        atLeast,
      });
      figures.push(
        against("plain tables", plain, overPlain),
        against("ShareDB", share, overShareDb),
        {
          name: `${name}, p99`,
          annals: `${number(opaque.p99)} ms`,
          other: `plain tables ${number(plain.p99)} ms`,
          ratio: opaque.p99 / plain.p99,
          atMost: p99,
        },
        {
          name: `${name}, on \`text\``,
          annals: rate(text),
          other: `\`opaque\` ${rate(opaque)}`,
          ratio: text.perSecond / opaque.perSecond,
          atLeast: 0.75,
        },
      );
    }
    return figures;
  });
}
