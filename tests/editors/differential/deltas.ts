// Random changes to a Quill document, and what quill-delta makes of each.

import DeltaModule from "quill-delta";
import { answer, seeded } from "../harness.ts";

// It declares its types for bundlers, which unwrap a CommonJS default export.
type Delta = DeltaModule.default;
const Delta: new (ops: DeltaModule.Op[]) => Delta = DeltaModule as never;

/** A document that is longer than this loses a part. */
const LONGEST = 80;

/** On an insert, a null means no format. quill-delta keeps it, and Quill and Annals do not. */
function withoutNulls({ attributes = {}, ...op }: DeltaModule.Op) {
  const kept = Object.entries(attributes).filter(([, value]) => value !== null || op.insert === undefined);
  return kept.length > 0 ? { ...op, attributes: Object.fromEntries(kept) } : op;
}

function changes(seed: number, count: number) {
  const { below, pick } = seeded(seed);
  const word = () => Array.from({ length: 1 + below(6) }, () => pick([...'abcde "é\n\n🌊'])).join("");
  const formats = [{ bold: true }, { bold: null }, { link: "/a", bold: false }, { link: null, header: 2 }, { note: { by: [1] } }];
  const attributes = () => (below(2) ? { attributes: pick(formats) } : {});
  const kinds: ((length: number) => DeltaModule.Op)[] = [
    () => ({ insert: word(), ...attributes() }),
    () => ({ insert: pick([{ image: word() }, { mention: { id: below(3) } }]), ...attributes() }),
    () => ({ insert: below(4) ? word() : pick(["\udf0b\ud83c", "\ud83c", "\udf0b"]) }),
    (length) => ({ retain: 1 + below((length >> 1) + 1) }),
    (length) => ({ retain: 1 + below((length >> 1) + 1), ...attributes() }),
    (length) => ({ delete: 1 + below(length > LONGEST ? LONGEST : 4) }),
  ];

  const snapshot = { ops: [{ insert: "Hello 🌊 " }, { insert: "world", attributes: { bold: true } }, { insert: "\n" }] };
  let doc = new Delta(snapshot.ops);
  const cases = Array.from({ length: count }, () => {
    const ops = Array.from({ length: 1 + below(5) }, () => pick(kinds)(doc.length()));
    // quill-delta lets a change run past the end and leave half of a character. Annals refuses both.
    const reach = ops.reduce((sum, op) => sum + Number(op.retain ?? op.delete ?? 0), 0);
    const result = doc.compose(new Delta(ops.map(withoutNulls)));
    const fits = reach <= doc.length() && !/\\ud[89a-f]/.test(JSON.stringify(result));
    doc = fits ? result : doc;
    return { patch: JSON.stringify({ ops }), result: fits ? { ops: result.ops } : null };
  });
  return { snapshot: JSON.stringify(snapshot), cases };
}

await answer(({ seeds, count }: { seeds: number[]; count: number }) => seeds.map((seed) => changes(seed, count)));
