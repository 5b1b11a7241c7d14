// Reads the versions of a stored history in each form, and reports where one is not what its editor had.

import { isDeepStrictEqual } from "node:util";
import { type EditorName, load } from "../drivers/index.ts";
import { answer, plain } from "../harness.ts";
import { type Server, StoredDocument } from "../server.ts";
import { wrongChanges } from "./changes.ts";
import { htmlText, lines, markdownText } from "./read.ts";

interface Input extends Server {
  editor: EditorName;
  doc: string;
  versions: { seq: number; text: string; json: unknown }[];
}

/** How many versions lie between those whose changes are read. */
const SINCE = 8;

await answer(async (input: Input) => {
  const [driver, stored, wrong] = [await load(input.editor), new StoredDocument(input, input.doc), [] as unknown[]];
  const documents: unknown[] = [];
  for (const { seq, text } of input.versions) {
    const read = (as: "text" | "markdown" | "html" | "json") => stored.content(as, `&seq=${seq}`);
    const [own, markdown, html, json] = await Promise.all([read("text"), read("markdown"), read("html"), read("json")]);
    documents.push(JSON.parse(json));
    for (const [as, shown] of Object.entries({ text: own, markdown: markdownText(markdown), html: htmlText(html) })) {
      if (!isDeepStrictEqual(lines(shown), lines(text))) wrong.push({ seq, as, expected: lines(text), shown: lines(shown) });
    }
  }
  for (let index = SINCE; index < input.versions.length; index += SINCE) {
    wrong.push(...(await wrongChanges(stored, input.versions[index - SINCE], input.versions[index])));
  }
  for (const [index, shown] of driver.load(documents).map(plain).entries()) {
    const { seq, json: expected } = input.versions[index];
    if (!isDeepStrictEqual(shown, expected)) wrong.push({ seq, as: "json", expected, shown });
  }
  return { checked: documents.length, wrong: wrong.slice(0, 3) };
});
