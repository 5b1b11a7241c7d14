// Compares an editor's own markup of a document with the dashboard's drawing of it.
// With ANNALS_TEST_SCREENSHOTS set to a folder, it leaves a picture of the two side by side there.

import assert from "node:assert/strict";

import { type Person, accessibilityFaults, open, run } from "./harness.ts";
import { structure } from "./structure.ts";

interface Input {
  person: Person;
  documents: { editor: string; path: string; html: string }[];
}

/** The editors leave their looks to the application. */
const THEME = `
  body { width: 640px; margin: 16px; font: 16px/1.65 Georgia, serif; white-space: pre-wrap }
  table { width: 100%; border-collapse: collapse } td, th { padding: 0 0.6em; border: 1px solid gray }
  :is(li, td, th) p { margin: 0 } blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid silver }
  code.block, li.nested { display: block } .underline { text-decoration: underline } .strikethrough { text-decoration: line-through }
  [data-checked] { display: flex } [aria-checked=true] { list-style: "☑ " } [aria-checked=false] { list-style: "☐ " }
  .mention, [data-type=mention] { background: lavender }`;

await run<Input>(async (browser, { person, documents }) => {
  const [dashboard, own] = [await open(browser, person), await browser.newPage({ offline: true })];
  const foreign: string[] = [];
  await dashboard.route(
    (url) => url.origin !== new URL(person.url).origin,
    (route) => foreign.push(route.request().url()) && route.abort(),
  );
  await own.route("**/*", (route) => route.abort());
  await dashboard.setViewportSize({ width: 1360, height: 1700 });

  const structures = [];
  for (const { editor, path, html } of documents) {
    await dashboard.goto(path);
    await own.setContent(`<style>${THEME}</style>${html}`);
    const sides = [own.locator("body > div"), dashboard.locator("#paper")];
    const [wanted, drawn] = [await structure(sides[0]), await structure(sides[1])];
    if (process.env.ANNALS_TEST_SCREENSHOTS) {
      const pictures = [await sides[0].screenshot(), await sides[1].screenshot()];
      const images = pictures.map((it) => `<img src="data:image/png;base64,${it.toString("base64")}">`);
      await own.setContent(`<body style="display: flex; gap: 24px; align-items: start">${images.join("")}`);
      await own.screenshot({ path: `${process.env.ANNALS_TEST_SCREENSHOTS}/drawing-${editor}.png`, fullPage: true });
    }
    assert.deepEqual({ [editor]: drawn }, { [editor]: wanted });
    assert.deepEqual(await accessibilityFaults(dashboard), []);
    structures.push(drawn.flat().join("\n"));
  }
  assert.deepEqual(foreign, []);
  return structures;
});
