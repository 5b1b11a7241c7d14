// A quiet tenant's appends, on an idle server and while another tenant floods it with appends,
// blames and exports. The two take turns, so that a slow spell of the machine hits both alike.

import assert from "node:assert/strict";
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Flooded } from "../flood.ts";
import { type Figure, median, number, percentile, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { Loop, Trace } from "../trace.ts";

const ROUNDS = 3;
const SECONDS = 8;
const EVERY_MS = 10;

export function fairness(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const [client, loop] = [stage.client({ retryForMs: 0 }), new Loop(new Trace("clownschool"))];
    await client.createDoc("quiet", "", { format: "text" });
    let head = 0;
    /** It types on time whether or not the last entry is stored, so a stall counts in full. */
    const type = async (seconds: number): Promise<number[]> => {
      const [start, latencies] = [performance.now(), [] as Promise<number>[]];
      while (latencies.length * EVERY_MS < seconds * 1000) {
        await sleep(Math.max(0, start + latencies.length * EVERY_MS - performance.now()));
        latencies.push(timed(() => client.append("quiet", loop.entry(++head))));
      }
      return Promise.all(latencies);
    };

    const other = JSON.stringify(await stage.server.tenant());
    const flood = fork(new URL("../flood.ts", import.meta.url), [other]);
    const [idle, flooded]: number[][] = [[], []];
    const [floods, undisturbed]: Flooded[][] = [[], []];
    try {
      await answer(flood);
      for (let round = 0; round < ROUNDS; round++) {
        flood.send(SECONDS);
        undisturbed.push(await answer<Flooded>(flood));
        await type(2);
        idle.push(...(await type(SECONDS)));
        flood.send(SECONDS);
        const [latencies, done] = await Promise.all([type(SECONDS), answer<Flooded>(flood)]);
        flooded.push(...latencies);
        floods.push(done);
        console.error({ alone: undisturbed[round], beside: done });
      }
    } finally {
      flood.kill();
    }
    assert.equal((await client.state("quiet")).state, loop.text(head));

    const [beside, alone] = [floods, undisturbed].map((runs) =>
      median(runs.map(({ appendsPerSecond }) => appendsPerSecond)),
    );
    const figure = (name: string, share: number, atMost?: number) => {
      const [during, before] = [percentile(flooded, share), percentile(idle, share)];
      return {
        name: `A quiet tenant's appends in a flood, ${name}`,
        annals: `${number(during)} ms`,
        other: `idle ${number(before)} ms`,
        ratio: during / before,
        atMost,
      };
    };
    return [
      figure("median", 0.5),
      figure("p99", 0.99, 4),
      {
        name: "The flood's appends beside the quiet tenant",
        annals: `${number(beside)}/s`,
        other: `alone ${number(alone)}/s`,
        ratio: beside / alone,
        atLeast: 0.5,
      },
    ];
  });
}

async function answer<T>(child: ChildProcess): Promise<T> {
  const ended = once(child, "exit").then(() => Promise.reject(new Error("the flood failed")));
  const [message] = await Promise.race([once(child, "message"), ended]);
  return message;
}
