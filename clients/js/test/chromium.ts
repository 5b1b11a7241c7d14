// The machine's own Chromium, and pages on a loopback port for it to open.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import type { TestContext } from "node:test";
import { type Browser, chromium, type Page } from "playwright-core";

export function launch(): Promise<Browser> {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath =
    process.env.ANNALS_TEST_CHROMIUM ?? execFileSync("sh", ["-c", find]).toString().trim();
  return chromium.launch({ executablePath });
}

export async function screenshot(page: Page, name: string): Promise<void> {
  const folder = process.env.ANNALS_TEST_SCREENSHOTS;
  if (folder) await page.screenshot({ path: `${folder}/${name}.png` });
}

/** Resolves with its URL, which is another origin than Annals'. It stops with the test. */
export async function serve(t: TestContext, listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
