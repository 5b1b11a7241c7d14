// The page of a document's history says what is so, while others type and the network fails.

import assert from "node:assert/strict";

import { type Person, open, run } from "./harness.ts";
import { openHistory, slider, textAt } from "./scrubber.ts";

await run<{ person: Person; docs: string; key: string }>(async (browser, { person, docs, key }) => {
  const page = await open(browser, person);
  const live = page.getByText("Live", { exact: true });
  async function type(seq: number, insert: string) {
    const data = { entries: [{ seq, clientId: "c", userId: "cy", patches: [{ at: 0, insert }] }] };
    const headers = { authorization: `Bearer ${key}` };
    await page.request.post("/v1/docs/essay/entries", { headers, data, failOnStatusCode: true });
    await page.getByText(`of ${seq}`, { exact: true }).waitFor();
  }

  // A link to the newest version stays there, until the reader asks for the latest.
  await openHistory(page, `${docs}/essay?seq=4`);
  await type(5, "Oh! ");
  assert.equal(await slider(page).inputValue(), "4");
  assert.equal(await textAt(page, 4), "Hello there!");
  assert.ok(page.url().endsWith("/essay?seq=4") && !(await live.isVisible()));
  await page.getByRole("link", { name: "Latest version" }).click();
  await page.waitForURL("**/essay");
  await type(6, "Ah. ");
  assert.equal(await textAt(page, 6), "Ah. Oh! Hello there!");

  // A dialog acts on the version that it was opened on.
  await page.getByRole("button", { name: "Name", exact: true }).click();
  await page.getByLabel("Name of the version").fill("sixth");
  await type(7, "So. ");
  await page.waitForURL("**/essay?seq=6");
  await page.keyboard.press("Enter");
  await page.getByText("Version 6 is named.").waitFor();

  // The stream resumes from the last link, and the page starts again if the log has another there.
  await openHistory(page, `${docs}/essay`);
  await live.waitFor();
  await type(8, "Hm. ");
  const [resumed, reloaded] = [page.waitForRequest("**/events*"), page.waitForEvent("load")];
  await page.route(
    "**/events*",
    (route) => route.continue({ url: route.request().url().replace(/[0-9a-f]{8}$/, "00000000") }),
    { times: 1 },
  );
  await page.evaluate("dispatchEvent(new Event('visibilitychange'))");
  assert.match((await resumed).url(), /after=8-[0-9a-f]{64}$/);
  await reloaded;

  // Without the network, the address stays with the text. With it, both go on.
  await openHistory(page, `${docs}/notes?seq=6`);
  await page.context().setOffline(true);
  await slider(page).fill("3");
  await page.getByText("The server did not answer").waitFor();
  assert.equal(await textAt(page, 6), "Final");
  assert.ok(page.url().endsWith("/notes?seq=6"), page.url());
  await page.context().setOffline(false);
  await page.waitForURL("**/notes?seq=3");
  assert.equal(await textAt(page, 3), "Draft");

  // Each of many authors has a colour, and choosing one leads to their text.
  await openHistory(page, `${docs}/crowd`);
  const colours = await page.locator("#legend .dot").evaluateAll((dots) => dots.map((it) => getComputedStyle(it).backgroundColor));
  assert.equal(new Set(colours).size, 100);
  await page.getByRole("button", { name: "user-70 " }).click();
  await page.waitForURL("**/crowd?author=user-70#theirs");
  await page.waitForFunction(() => {
    const [text, paper] = ["#paper .by", "#paper"].map((it) => document.querySelector(it)?.getBoundingClientRect());
    return text && paper && text.top >= Math.max(paper.top, 0) && text.bottom <= Math.min(paper.bottom, innerHeight);
  });
  const absent = page.getByText("This version has no text by user-70");
  assert.ok(!(await absent.isVisible()));
  await page.goto(`${docs}/crowd?seq=3&author=user-70`);
  await absent.waitFor();
  await page.getByRole("link", { name: "version 70", exact: true }).first().click();
  await page.locator("#paper .by", { hasText: "Line 70" }).waitFor();
});
