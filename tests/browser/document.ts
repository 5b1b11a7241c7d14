// The scrubber, with wasm and without.

import assert from "node:assert/strict";

import { type Person, accessibilityFaults, open, run } from "./harness.ts";
import { openHistory, slider, textAt, wrongTexts } from "./scrubber.ts";

interface Input {
  person: Person;
  docs: string;
  key: string;
  hashes: Record<string, string>;
}

await run<Input>(async (browser, { person, docs, key, hashes }) => {
  const page = await open(browser, person);
  const atRest = () => page.locator("#paper:not([aria-busy])").waitFor();
  const press = (name: string) => slider(page).press(name);
  /** Runs `work` while the server draws nothing, so that only replay can pass. */
  const replaying = async (path: string, work: () => Promise<void>) => {
    await openHistory(page, path);
    await page.route("**/scene*", (route) => route.abort());
    await work();
    await page.unrouteAll();
  };

  await replaying(`${docs}/yjs`, async () => {
    await press("ArrowLeft");
    assert.equal(await textAt(page, 1), "h");
    await page.getByText("The server did not answer").waitFor();
  });
  await replaying(`${docs}/brief`, async () => {
    const whole = await textAt(page, 8);
    await press("Home");
    assert.equal(await textAt(page, 0), "");
    await press("Space");
    assert.equal(await textAt(page, 8), whole);
    await page.getByRole("button", { name: "Play" }).waitFor();
  });
  await replaying(`${docs}/clownschool`, async () => {
    assert.deepEqual(await wrongTexts(page, hashes), []);
    assert.ok(await page.locator("#paper").evaluate((paper) => paper.scrollTop > 0), "it follows the edits");
  });

  // At rest the address is the version's, and all of the text has its author.
  await slider(page).fill("9899");
  await press("Shift+ArrowRight");
  await page.waitForURL("**/clownschool?seq=9999");
  await atRest();
  const text = await textAt(page, 9999);
  const passage = page.locator("#paper [data-tip]").first();
  await passage.focus();
  const tip = await passage.evaluate((span) => getComputedStyle(span, "::after").content);
  assert.match(tip, /author-\d.*22 Nov 2023/);
  if (process.env.ANNALS_TEST_SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.ANNALS_TEST_SCREENSHOTS}/document-scrubbed.png` });
  }
  await page.getByRole("button", { name: "author-2" }).press("Enter");
  await page.waitForURL("**/clownschool?seq=9999&author=author-2#theirs");
  assert.equal(await textAt(page, 9999), text);
  assert.equal(await page.locator("#paper [data-tip]:not([data-tip^=author-2])").count(), 0);

  await openHistory(page, `${docs}/notes`);
  await press("ArrowLeft");
  assert.equal(await textAt(page, 3), "Draft");

  // A new edit carries a reader at the head along, and leaves one in the past there.
  const api = { headers: { authorization: `Bearer ${key}` } };
  const type = (seq: number, insert: string) => {
    const entries = [{ seq, clientId: "c", userId: "cy", patches: [{ at: 0, insert }] }];
    return page.request.post("/v1/docs/essay/entries", { ...api, data: { entries }, failOnStatusCode: true });
  };
  await openHistory(page, `${docs}/essay`);
  await page.getByText("Live", { exact: true }).waitFor();
  await type(5, "Oh! ");
  assert.equal(await textAt(page, 5), "Oh! Hello there!");
  await page.getByRole("button", { name: "cy" }).waitFor();
  await page.request.put("/v1/docs/essay/comments/c", { ...api, data: { createdAt: 1 }, failOnStatusCode: true });
  await page.getByText("The comments have changed").waitFor();
  await slider(page).fill("2");
  await type(6, "Ah. ");
  await page.getByText("of 6", { exact: true }).waitFor();
  assert.equal(await textAt(page, 2), "Hello world");
  await page.getByRole("button", { name: "Name", exact: true }).press("Enter");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.getByLabel("Name of the version").fill("first");
  await page.keyboard.press("Enter");
  await page.getByText("Version 2 is named.").waitFor();

  const plain = await open(browser, person, { javaScriptEnabled: false });
  await plain.goto(`${docs}/essay`);
  await slider(plain).press("Home");
  await plain.getByRole("button", { name: "Show" }).press("Enter");
  await plain.waitForURL("**/essay?seq=0");
  await plain.getByRole("link", { name: "Next version" }).press("Enter");
  assert.equal(await textAt(plain, 1), "Hello");

  await openHistory(page, `${docs}/notes`);
  await page.getByText("Live", { exact: true }).waitFor();
  await page.request.delete("/v1/docs/notes", api);
  await page.getByText("has been erased").waitFor();
});
