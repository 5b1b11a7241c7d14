// Working the page of a document's history.

import { createHash } from "node:crypto";

import type { Page } from "playwright-core";

/** Opens it, and waits until the wasm runs and has all the history that it wants. */
export async function openHistory(page: Page, path: string) {
  await page.goto(path);
  await page.getByRole("button", { name: "Play" }).waitFor();
  await page.getByText("Loading history").waitFor({ state: "hidden" });
}

export function slider(page: Page) {
  return page.getByRole("slider", { name: "Version" });
}

/** Waits until that version is drawn, and gives its text. */
export async function textAt(page: Page, seq: number): Promise<string> {
  await page.getByRole("link", { name: `Version ${seq.toLocaleString("en")}`, exact: true }).waitFor();
  return (await page.locator("#paper").textContent()) ?? "";
}

/** Moves through `hashes`, and lists the seqs at which the text has another hash. */
export async function wrongTexts(page: Page, hashes: Record<string, string>): Promise<string[]> {
  const wrong = [];
  for (const [seq, hash] of Object.entries(hashes)) {
    await slider(page).fill(seq);
    const text = await textAt(page, Number(seq));
    if (createHash("sha256").update(text).digest("hex") !== hash) wrong.push(seq);
  }
  return wrong;
}
