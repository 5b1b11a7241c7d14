// Ten minutes of writing as fast as 1,000 writers can, with nothing but Annals' own sealing and
// autovacuum to tidy up.

import { annals } from "../peers/annals.ts";
import { type Figure, median, number } from "../report.ts";
import { Stage } from "../stage.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";
import { Writers } from "../writers.ts";

const MINUTES = 10;
const DOCUMENTS = 1000;
/** A document is due for sealing once it has this many unsealed entries. */
const DUE = 4096;

export function steady(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name)));
    const writers = await Writers.create(annals(stage, "opaque"), "doc", DOCUMENTS, loops);
    const minutes: { perSecond: number; entries: number; unsealed: number; bytes: number }[] = [];
    while (minutes.length < MINUTES) {
      const { perSecond } = await writers.write(60);
      const unsealed = Number(
        await stage.value("SELECT max(head_seq - sealed_seq) FROM annals.documents"),
      );
      minutes.push({
        perSecond,
        entries: writers.entries,
        unsealed,
        bytes: await stage.bytes("annals"),
      });
      console.error(minutes.at(-1));
    }
    await writers.check();

    const rates = minutes.map(({ perSecond }) => perSecond);
    const [early, late] = [median(rates.slice(0, 3)), median(rates.slice(-3))];
    const unsealed = Math.max(...minutes.map((minute) => minute.unsealed));
    const [half, end] = [minutes[MINUTES / 2 - 1], minutes[MINUTES - 1]];
    const firstHalf = half.bytes / half.entries;
    const secondHalf = (end.bytes - half.bytes) / (end.entries - half.entries);
    return [
      {
        name: "Steady writing, the last three minutes",
        annals: `${number(late)}/s`,
        other: `the first three ${number(early)}/s`,
        ratio: late / early,
        atLeast: 0.8,
      },
      {
        name: "Steady writing, most unsealed entries in a document",
        annals: number(unsealed),
        other: `due at ${DUE.toLocaleString("en")}`,
        ratio: unsealed / DUE,
        atMost: 2,
      },
      {
        name: "Steady writing, bytes added an entry in the second half",
        annals: number(secondHalf),
        other: `in the first ${number(firstHalf)}`,
        ratio: secondHalf / firstHalf,
        atMost: 0.5,
      },
    ];
  });
}
