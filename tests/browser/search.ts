// An admin goes from typing a secret into Search to holding its receipt.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { type Person, accessibilityFaults, open, run } from "./harness.ts";

await run<{ admin: Person; home: string; secret: string; doc: string }>(async (browser, { admin, home, secret, doc }) => {
  const [page, addresses, folder] = [await open(browser, admin), [] as string[], process.env.ANNALS_TEST_SCREENSHOTS];
  page.on("request", (request) => addresses.push(request.url()));
  async function sees(text: string, name: string) {
    await page.getByText(text).first().waitFor();
    assert.deepEqual(await accessibilityFaults(page), []);
    if (folder) await page.screenshot({ path: `${folder}/search-${name}.png`, fullPage: true });
  }

  await page.goto(home);
  await page.getByRole("link", { name: "Search", exact: true }).click();
  await page.getByLabel("Passage").fill(secret);
  await page.getByRole("button", { name: "Search", exact: true }).click();
  await sees("Only in history", "found");
  const first = await open(browser, admin);
  await first.goto(String(await page.locator(".places a").first().getAttribute("href")));
  await first.getByText(secret).first().waitFor();

  await page.getByRole("button", { name: "Redact…" }).click();
  await sees("This is a dry run", "dry-run");
  await page.getByLabel("Reason").fill("Case 7");
  await page.getByLabel("id to confirm").fill(doc);
  await page.getByRole("button", { name: "Redact for good" }).click();
  await sees("The passage is redacted.", "receipt");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  await first.reload();
  await first.getByText("█".repeat(secret.length)).first().waitFor();
  assert.deepEqual(addresses.filter((address) => address.includes(secret)), []);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
});
