// Chromium for the Rust tests, which start the server and pass a script its input as JSON.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import axe from "axe-core";
import { type Browser, type BrowserContextOptions, type Page, chromium } from "playwright-core";

/** Someone who is signed in, as `Person::for_browser` describes them. */
export interface Person {
  url: string;
  cookie: { name: string; value: string } | null;
}

const faults: string[] = [];

function executable(): string {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  return process.env.ANNALS_TEST_CHROMIUM ?? execFileSync("sh", ["-c", find]).toString().trim();
}

/** Runs `work`, prints its result, and fails if any page threw or broke its security policy. */
export async function run<Input>(work: (browser: Browser, input: Input) => Promise<unknown>) {
  const browser = await chromium.launch({ executablePath: executable(), args: ["--disable-quic"] });
  try {
    const result = await work(browser, JSON.parse(readFileSync(0, "utf8")));
    assert.deepEqual(faults, []);
    console.log(JSON.stringify(result ?? null));
  } finally {
    await browser.close();
  }
}

/** A tab with cookies of its own. */
export async function open(browser: Browser, person: Person, options: BrowserContextOptions = {}): Promise<Page> {
  const viewport = { width: 1360, height: 860 };
  const context = await browser.newContext({ baseURL: person.url, viewport, ...options });
  context.setDefaultTimeout(60_000);
  if (person.cookie) await context.addCookies([{ ...person.cookie, url: person.url }]);
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(`${page.url()}: ${message.text()}`);
  });
  return page;
}

/** What axe-core rates serious or critical on the page as it is now. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const results = await page.evaluate<axe.AxeResults>("axe.run({ preload: false, resultTypes: ['violations'] })");
  return results.violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()}: ${id}: ${html.slice(0, 200)}`));
}
