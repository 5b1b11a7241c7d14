// Random steps of all nine kinds on Tiptap's schema, and what prosemirror-transform makes of each.

import "../drivers/dom.ts";
import { Extension, getSchema } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { Step } from "@tiptap/pm/transform";
import { schemaJson } from "../drivers/prosemirror.ts";
import { EXTENSIONS } from "../drivers/tiptap.ts";
import { answer, seeded } from "../harness.ts";
import { randomSteps } from "./random-steps.ts";

/** Tiptap's own document has no attribute for `docAttr` to set. */
const Language = Extension.create({ addGlobalAttributes: () => [{ types: ["doc"], attributes: { lang: { default: "en" } } }] });
const schema = getSchema([...EXTENSIONS, Language]);

/** Annals refuses a step that leaves half of a character, which ProseMirror does not notice. */
function resultOf(doc: Node, step: unknown) {
  try {
    const result = Step.fromJSON(schema, step).apply(doc).doc;
    return /\\ud[89a-f]/.test(JSON.stringify(result)) ? null : result;
  } catch {
    return null;
  }
}

await answer(({ seeds, count }: { seeds: number[]; count: number }) =>
  seeds.map((seed) => {
    const { start, next } = randomSteps(schema, seeded(seed));
    let doc = start;
    const cases = [];
    while (cases.length < count) {
      for (const patch of next(doc)) {
        const result = resultOf(doc, patch);
        cases.push({ patch: JSON.stringify(patch), result: result && { doc: result.toJSON() } });
        doc = result ?? doc;
      }
    }
    return { snapshot: JSON.stringify({ schema: schemaJson(schema), doc: start.toJSON() }), cases };
  }),
);
