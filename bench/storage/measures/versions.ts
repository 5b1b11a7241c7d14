// A random version of `seph-blog1`. Each round restarts Annals and PostgreSQL, which empties the
// caches of both, and reads few enough versions that plain tables seldom meet a page again.

import assert from "node:assert/strict";
import { PlainTables } from "../peers/plain.ts";
import { type Figure, median, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { snapshots, Trace } from "../trace.ts";

const ROUNDS = 5;
const READS = 100;

export function versions(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const plain = await PlainTables.create(stage.pool);
    const clients = [stage.client(), stage.client({ compression: true })];
    const [trace, other] = [new Trace("seph-blog1"), new Trace("clownschool")];
    for (const each of [trace, other]) {
      await clients[0].importArchive(each.archive(each.name));
      await plain.import(each.name, each.entries, snapshots(each.entries));
    }
    await stage.pool.query("VACUUM ANALYZE");
    const readers = [
      (id: string, seq: number) => plain.read(id, seq),
      ...clients.map(
        (client) => async (id: string, seq: number) => (await client.state(id, { seq })).state,
      ),
    ];
    const times: number[][] = readers.map(() => []);
    let random = 1;
    const read = async ({ name, entries }: Trace) => {
      random = (random * 48271) % (2 ** 31 - 1);
      const [seq, texts, took]: [number, unknown[], number[]] = [random % entries.length, [], []];
      for (const reader of readers)
        took.push(await timed(async () => texts.push(await reader(name, seq))));
      assert(texts.every((text) => text === texts[0]));
      return took;
    };
    for (let round = 0; round < ROUNDS; round++) {
      await stage.pool.query("CHECKPOINT");
      await stage.server.restart();
      // Another document opens the connections and prepares the statements.
      for (let count = 0; count < READS; count++) await read(other);
      for (let count = 0; count < READS; count++) {
        for (const [index, took] of (await read(trace)).entries()) times[index].push(took);
      }
    }
    const [theirs, ours, compressed] = times.map(median);
    const figure = (name: string, ms: number, atLeast?: number) => ({
      name,
      annals: `${number(ms)} ms`,
      other: `plain tables ${number(theirs)} ms`,
      ratio: theirs / ms,
      atLeast,
    });
    return [
      figure("A random version of `seph-blog1`", ours, 1),
      figure("The same, as a compressed reply", compressed),
    ];
  });
}
