// What everyday calls cost on a server that has grown while it ran, against one that has not.

import assert from "node:assert/strict";
import { Readable } from "node:stream";
import type { AnnalsClient } from "annals-client";
import { type Figure, median, number, timed } from "../report.ts";
import { inParallel, Stage } from "../stage.ts";
import { Loop, Trace } from "../trace.ts";

const DOCUMENTS = 1000;
const TENANTS = 10;
const DOCUMENTS_OF_OTHERS = 100;
/** The loop's length, so that a history of any multiple ends in the same text. */
const HISTORY = 13_600;
const CALLS = 400;

/** One server, and the document whose calls are timed. */
class Subject {
  readonly client: AnnalsClient;
  head = 0;
  #documents = 0;

  constructor(
    readonly stage: Stage,
    readonly loop: Loop,
  ) {
    this.client = stage.client();
  }

  async addDocuments(count: number, client = this.client): Promise<void> {
    await inParallel(count, 64, async () => {
      const id = `doc-${this.#documents++}`;
      await client.createDoc(id, "", { format: "text" });
      await client.append(id, this.loop.entries(1, 1));
    });
  }

  async addTenants(count: number): Promise<void> {
    for (let added = 0; added < count; added++) {
      const client = this.stage.client(await this.stage.server.tenant());
      await this.addDocuments(DOCUMENTS_OF_OTHERS, client);
    }
  }

  async addHistory(entries: number): Promise<void> {
    this.head += entries;
    await this.client.importArchive(Readable.from(this.loop.archive("timed", this.head)));
    await this.stage.compact();
  }

  readonly calls = {
    append: () => this.client.append("timed", this.loop.entry(++this.head)),
    load: async () => assert.equal((await this.client.load("timed"))?.headSeq, this.head),
    "a page of 1,000 documents": async () => {
      for await (const _ of this.client.listDocs()) break;
    },
  };
}

export function growth(): Promise<Figure[]> {
  const loop = new Loop(new Trace("seph-blog1"), HISTORY);
  return Stage.with((first) =>
    Stage.with(async (second) => {
      const [base, grown] = [new Subject(first, loop), new Subject(second, loop)];
      for (const subject of [base, grown]) {
        await subject.addHistory(HISTORY - 5000);
        await subject.addDocuments(DOCUMENTS);
        await subject.addTenants(TENANTS - 1);
      }
      await compare("nothing", base, grown);
      await grown.addDocuments(9 * DOCUMENTS);
      const figures = await compare("documents", base, grown);
      await grown.addTenants(9 * TENANTS);
      figures.push(...(await compare("documents and tenants", base, grown)));
      await Promise.all([base.addHistory(0), grown.addHistory(9 * HISTORY)]);
      return [...figures, ...(await compare("documents, tenants and history", base, grown))];
    }),
  );
}

async function compare(what: string, base: Subject, grown: Subject): Promise<Figure[]> {
  const names = Object.keys(base.calls) as (keyof Subject["calls"])[];
  const times = names.map((): number[][] => [[], []]);
  for (let count = 0; count < CALLS; count++) {
    for (const [index, name] of names.entries()) {
      times[index][0].push(await timed(base.calls[name]));
      times[index][1].push(await timed(grown.calls[name]));
    }
  }
  return names.map((name, index) => {
    const [before, after] = times[index].map(median);
    return {
      name: `10 times the ${what}: ${name}`,
      annals: `${number(after)} ms`,
      other: `before ${number(before)} ms`,
      ratio: after / before,
      atMost: 1.5,
    };
  });
}
