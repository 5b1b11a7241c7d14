// One writer for each document, each waiting for an acknowledgement before its next entry.

import assert from "node:assert/strict";
import type { Peer } from "./peers/peer.ts";
import { median, percentile } from "./report.ts";
import { inParallel } from "./stage.ts";
import { type Loop, SNAPSHOT_EVERY } from "./trace.ts";

interface Writer {
  peer: Peer;
  id: string;
  loop: Loop;
  head: number;
}

export interface Pace {
  perSecond: number;
  /** In milliseconds. */
  p99: number;
}

export class Writers {
  private constructor(readonly writers: Writer[]) {}

  /**
   * The documents start at different seqs, so that snapshots fall due evenly from the start. Several
   * peers get the documents in turn.
   */
  static async create(
    given: Peer | Peer[],
    name: string,
    count: number,
    loops: Loop[],
  ): Promise<Writers> {
    const peers = [given].flat();
    const writers = Array.from({ length: count }, (_, index) => ({
      peer: peers[index % peers.length],
      id: `${name}-${index}`,
      loop: loops[index % loops.length],
      head: Math.floor((index * SNAPSHOT_EVERY) / count),
    }));
    await inParallel(count, 8, (index) => {
      const { peer, id, loop, head } = writers[index];
      return peer.create(id, loop.entries(1, head), loop.text(head));
    });
    return new Writers(writers);
  }

  get entries(): number {
    return this.writers.reduce((sum, { head }) => sum + head, 0);
  }

  /** The time of a snapshot counts towards the rate, and not towards an append's latency. */
  async write(seconds: number): Promise<Pace> {
    const latencies: number[] = [];
    const start = performance.now();
    const write = async (writer: Writer) => {
      const { peer } = writer;
      for (let sent = performance.now(); sent < start + seconds * 1000; ) {
        const seq = ++writer.head;
        await peer.append(writer.id, writer.loop.entry(seq));
        const acknowledged = performance.now();
        latencies.push(acknowledged - sent);
        sent = acknowledged;
        if (peer.saveSnapshot && seq % SNAPSHOT_EVERY === 0) {
          await peer.saveSnapshot(writer.id, seq, writer.loop.text(seq));
          sent = performance.now();
        }
      }
    };
    await Promise.all(this.writers.map(write));
    const perSecond = (latencies.length * 1000) / (performance.now() - start);
    return { perSecond, p99: percentile(latencies, 0.99) };
  }

  /** Fails unless each document reads back as it was written. */
  check(): Promise<void> {
    return inParallel(this.writers.length, 8, async (index) => {
      const { peer, id, loop, head } = this.writers[index];
      assert.equal(await peer.read(id), loop.text(head), id);
    });
  }
}

const ROUNDS = 5;
const SECONDS = 2;

/** The median pace of each. They take turns, so that a slow spell of the machine hits all alike. */
export async function race(teams: Pick<Writers, "write" | "check">[]): Promise<Pace[]> {
  const paces: Pace[][] = teams.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, team] of teams.entries()) paces[index].push(await team.write(SECONDS));
  }
  for (const team of teams) await team.check();
  return paces.map((rounds) => ({
    perSecond: median(rounds.map(({ perSecond }) => perSecond)),
    p99: median(rounds.map(({ p99 }) => p99)),
  }));
}
