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
  versions: { seq: number; patches: unknown[]; text: string; json: unknown }[];
}

/** How many versions lie between those whose changes are read. */
const SINCE = 8;

await answer(async (input: Input) => {
  const [driver, stored, wrong] = [await load(input.editor), new StoredDocument(input, input.doc), [] as unknown[]];
  /** A binding does not store all that its author's editor has, and an editor may repair what it loads. */
  function reopened(index: number) {
    const { editor } = driver.join(input.versions.slice(0, index + 1).flatMap(({ patches }) => patches));
    const saved = editor.saved?.() ?? editor.json();
    editor.close();
    return plain(driver.load([saved])[0]);
  }
  const documents = new Map<number, unknown>();
  for (const [index, { seq, text }] of input.versions.entries()) {
    const read = (as: "text" | "markdown" | "html" | "json") => stored.content(as, `&seq=${seq}`);
    const [own, markdown, html, json] = await Promise.all([read("text"), read("markdown"), read("html"), read("json")]);
    // An empty Yjs document does not tell which editor it is of.
    if (json !== "null" || text !== "") documents.set(index, JSON.parse(json));
    for (const [as, shown] of Object.entries({ text: own, markdown: markdownText(markdown), html: htmlText(html) })) {
      // Within a list, the parser empties a line of code that has only spaces.
      const [given, expected] = [shown, text].map((all) => lines(all).filter((line) => as !== "markdown" || line.trim()));
      if (!isDeepStrictEqual(given, expected)) wrong.push({ seq, as, expected, shown: given });
    }
  }
  for (let index = SINCE; index < input.versions.length; index += SINCE) {
    wrong.push(...(await wrongChanges(stored, input.versions[index - SINCE], input.versions[index])));
  }
  const loaded = driver.load([...documents.values()]).map(plain);
  for (const [count, index] of [...documents.keys()].entries()) {
    const [{ seq, json }, shown] = [input.versions[index], loaded[count]];
    const expected = isDeepStrictEqual(shown, json) ? json : reopened(index);
    if (!isDeepStrictEqual(shown, expected)) wrong.push({ seq, as: "json", expected, shown });
  }
  return { checked: input.versions.length, wrong: wrong.slice(0, 3) };
});
