// Appends to 1,000 documents of many tenants, from one process with a client for each tenant.

import { annals } from "../peers/annals.ts";
import { PlainTables } from "../peers/plain.ts";
import { type Figure, number } from "../report.ts";
import { Stage } from "../stage.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";
import { type Pace, race, Writers } from "../writers.ts";

const DOCUMENTS = 1000;

export function tenants(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name)));
    const team = async (count: number) => {
      const peers = (await stage.tenants(count)).map((tenant) => annals(stage, "opaque", tenant));
      return Writers.create(peers, "doc", DOCUMENTS, loops);
    };
    const tables = await Writers.create(
      await PlainTables.create(stage.pool),
      "doc",
      DOCUMENTS,
      loops,
    );
    const neighbour = stage.client();
    await neighbour.createDoc("quiet", "", { format: "text" });
    let head = 0;
    const type = () => neighbour.append("quiet", loops[0].entry(++head));
    const one = await team(1);
    const besideNeighbour = {
      check: () => one.check(),
      async write(seconds: number) {
        await type();
        const timer = setInterval(type, 1000);
        return one.write(seconds).finally(() => clearInterval(timer));
      },
    };
    const teams = [tables, await team(50), await team(250), besideNeighbour];
    for (const each of teams) await each.write(1);
    const [plain, fifty, many, beside] = await race(teams);

    const figures = (name: string, pace: Pace, atLeast: number): Figure[] => [
      {
        name: `Appends, ${name}`,
        annals: `${number(pace.perSecond)}/s`,
        other: `plain tables ${number(plain.perSecond)}/s`,
        ratio: pace.perSecond / plain.perSecond,
        atLeast,
      },
      {
        name: `Appends, ${name}, p99`,
        annals: `${number(pace.p99)} ms`,
        other: `plain tables ${number(plain.p99)} ms`,
        ratio: pace.p99 / plain.p99,
        atMost: 1,
      },
    ];
    return [
      ...figures("50 tenants", fifty, 3),
      ...figures("250 tenants", many, 3),
      ...figures("one tenant beside a quiet one", beside, 4),
    ];
  });
}
