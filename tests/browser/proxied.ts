// An admin's work through an HTTPS proxy that sends each request to the other of two nodes. On the
// way it tries a double click, a reload, a dialog and the menu.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer } from "node:https";

import type { Page } from "playwright-core";

import { open, run } from "./harness.ts";

interface Input {
  port: number;
  nodes: string[];
  invitation: string;
  password: string;
}

async function proxy(port: number, nodes: string[]) {
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout - -out -";
  const pem = execFileSync("openssl", options.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  let turn = 0;
  const server = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const node = new URL(incoming.url ?? "/", nodes[turn++ % nodes.length]);
    const headers = { ...incoming.headers, host: node.host };
    const passed = request(node, { method: incoming.method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
    });
    outgoing.on("close", () => passed.destroy());
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

async function dialogIsModal(page: Page) {
  await page.getByRole("row", { name: "sync" }).getByRole("button", { name: "Revoke" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Northwind Traders and Sons (production)").waitFor();
  for (let presses = 0; presses < 6; presses++) {
    await page.keyboard.press("Tab");
    const isOutside = "document.activeElement !== document.body && !document.activeElement.closest('dialog')";
    assert.equal(await page.evaluate(isOutside), false);
  }
  const link = await page.locator(".sidebar a[href$='/holds']").boundingBox();
  assert.ok(link);
  await page.mouse.click(link.x + 5, link.y + 5);
  await page.keyboard.press("Escape");
  await dialog.waitFor({ state: "hidden" });
  assert.match(page.url(), /\/keys$/);
}

async function menuNamesTheTenant(page: Page) {
  await page.getByRole("button", { name: "(production)" }).click();
  const current = page.locator("#menu a[aria-current]");
  await current.waitFor();
  assert.ok(await current.evaluate((link) => link.scrollWidth <= link.clientWidth));
  await page.keyboard.press("Escape");
  await current.waitFor({ state: "hidden" });
}

await run<Input>(async (browser, { port, nodes, invitation, password }) => {
  const server = await proxy(port, nodes);
  try {
    const page = await open(browser, { url: `https://localhost:${port}`, cookie: null }, { ignoreHTTPSErrors: true });
    await page.goto(invitation);
    await page.getByLabel("Choose a password").fill(password);
    await page.getByRole("button", { name: "Accept and sign in" }).dblclick();
    await page.getByRole("link", { name: "Keys" }).click();
    const session = (await page.context().cookies()).find(({ name }) => name === "__Host-annals");
    assert.ok(session?.secure);

    await page.getByLabel("Name").fill("sync");
    await page.getByRole("checkbox").first().check();
    await page.getByRole("button", { name: "Create key" }).dblclick();
    const shown = page.locator(".copyable code");
    const key = await shown.innerText();
    await page.reload();
    assert.equal(await shown.innerText(), key);

    await menuNamesTheTenant(page);
    await dialogIsModal(page);
    await page.getByRole("row", { name: "sync" }).getByRole("button", { name: "Revoke" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).dblclick();
    await page.getByText("The key is revoked.").waitFor();
    return key;
  } finally {
    server.close().closeAllConnections();
  }
});
