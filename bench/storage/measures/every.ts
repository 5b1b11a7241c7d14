// What a snapshot after every entry costs on `opaque`.

import assert from "node:assert/strict";
import { type Figure, number, timed } from "../report.ts";
import { Stage } from "../stage.ts";
import { apply, Trace } from "../trace.ts";

const EDITS = 6000;

export function every(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const all = new Trace("seph-blog1").entries;
    const before = all.slice(0, -EDITS).reduce((text, { patches }) => apply(text, patches), "");
    async function costs(snapshotEvery: number) {
      const tenant = await stage.server.tenant();
      const client = stage.client(tenant);
      let text = before;
      await client.createDoc("doc", text);
      const ms = await timed(async () => {
        for (const [index, { clientId, patches }] of all.slice(-EDITS).entries()) {
          const seq = index + 1;
          text = apply(text, patches);
          await client.append("doc", { seq, clientId, patches });
          if (seq % snapshotEvery === 0) await client.saveSnapshot("doc", seq, text);
        }
      });
      await stage.compact(tenant);
      assert.equal((await client.state("doc")).state, text);
      return { bytes: (await client.getUsage()).storedBytes / EDITS, ms: ms / EDITS };
    }
    const [usual, each] = [await costs(200), await costs(1)];
    const figure = (what: string, of: "bytes" | "ms") => ({
      name: `${what} an edit with a snapshot after each, ${number(before.length)} characters`,
      annals: number(each[of]),
      other: `one in 200 ${number(usual[of])}`,
      ratio: each[of] / usual[of],
    });
    return [figure("Bytes", "bytes"), figure("Milliseconds", "ms")];
  });
}
