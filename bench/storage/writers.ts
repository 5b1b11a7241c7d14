// One writer for each document, each waiting for an acknowledgement before its next entry.

import assert from "node:assert/strict";
import type { Peer } from "./peers/peer.ts";
import { percentile } from "./report.ts";
import { inParallel } from "./stage.ts";
import { type Loop, SNAPSHOT_EVERY } from "./trace.ts";

interface Writer {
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
  private constructor(
    readonly peer: Peer,
    readonly writers: Writer[],
  ) {}

  /** The documents start at different seqs, so that snapshots fall due evenly from the start. */
  static async create(peer: Peer, name: string, count: number, loops: Loop[]): Promise<Writers> {
    const writers = Array.from({ length: count }, (_, index) => ({
      id: `${name}-${index}`,
      loop: loops[index % loops.length],
      head: Math.floor((index * SNAPSHOT_EVERY) / count),
    }));
    await inParallel(count, 8, (index) => {
      const { id, loop, head } = writers[index];
      return peer.create(id, loop.entries(1, head), loop.text(head));
    });
    return new Writers(peer, writers);
  }

  get entries(): number {
    return this.writers.reduce((sum, { head }) => sum + head, 0);
  }

  /** The time of a snapshot counts towards the rate, and not towards an append's latency. */
  async write(seconds: number): Promise<Pace> {
    const { peer } = this;
    const latencies: number[] = [];
    const start = performance.now();
    const write = async (writer: Writer) => {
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
      const { id, loop, head } = this.writers[index];
      assert.equal(await this.peer.read(id), loop.text(head), id);
    });
  }
}
