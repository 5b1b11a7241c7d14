// What a keystroke costs the server while many long Yjs documents are open.

import * as Y from "yjs";
import { type Figure, number } from "../report.ts";
import { inParallel, Stage } from "../stage.ts";
import { archive } from "../together.ts";
import { Loop, TEXT_TRACES, Trace } from "../trace.ts";

const EDITS = 100_000;
const KEYSTROKES = 1000;
const [FEW, MANY] = [10, 200];

export function open(): Promise<Figure[]> {
  return Stage.with(async (stage) => {
    const loops = TEXT_TRACES.map((name) => new Loop(new Trace(name)));
    const lines = archive("doc", "yjs", EDITS, loops);
    const clients = (await stage.tenants(FEW)).map((tenant) => stage.client(tenant));
    const named = (index: number) =>
      Buffer.from(String(lines.subarray(0, 100)).replace('"doc"', `"${index}"`));
    await inParallel(MANY, 3, (index) =>
      clients[index % FEW].importArchive(Buffer.concat([named(index), lines.subarray(100)])),
    );

    const typists = Array.from({ length: MANY }, () => new Y.Doc());
    function type(index: number) {
      const [doc, before] = [typists[index], Y.encodeStateVector(typists[index])];
      doc.getText("notes").insert(0, "x");
      const patches = [Buffer.from(Y.encodeStateAsUpdate(doc, before)).toString("base64")];
      return clients[index % FEW].append(String(index), { clientId: "typist", patches });
    }
    /** The server's processor time for a keystroke, when that many documents get one in turn. */
    async function milliseconds(documents: number) {
      for (let index = 0; index < documents; index++) await type(index);
      const before = stage.processorMs();
      for (let count = 0; count < KEYSTROKES; count++) await type(count % documents);
      return (stage.processorMs() - before) / KEYSTROKES;
    }
    const [few, many] = [await milliseconds(FEW), await milliseconds(MANY)];
    const name = `Processor milliseconds a keystroke, ${MANY} \`yjs\` documents of ${number(EDITS)} edits`;
    return [
      {
        name,
        annals: number(many),
        other: `${FEW} documents ${number(few)}`,
        ratio: many / few,
        atMost: 3,
      },
    ];
  });
}
