import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";

import { launch, screenshot } from "../chromium.ts";
import { OPERATOR_KEY, TestServer, waitFor } from "../server.ts";
import { Process } from "./process.ts";
import { call } from "./stage.ts";

test("what two users type in the Tiptap example has two colours in the dashboard", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const annals = await TestServer.start();
  t.after(() => annals.stop());
  const tenant = await annals.tenant();
  const example = await new Process(
    t,
    new URL("../../example/server.ts", import.meta.url),
    tenant,
  ).start();
  const faults: Error[] = [];
  async function open(url: string) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(url);
    return page;
  }
  const saved = (page: Page) => page.getByText("Saved", { exact: true }).waitFor();
  const shows = (page: Page, text: string) =>
    waitFor(
      `the editor shows "${text}"`,
      async () => (await page.locator(".tiptap").textContent()) === text,
    );

  const ann = await open(`http://${example.host}/?user=ann`);
  const bob = await open(`http://${example.host}/?user=bob`);
  await Promise.all([saved(ann), saved(bob)]);
  await ann.locator(".tiptap").pressSequentially("# Minutes\nWe ship on **Friday**.");
  await shows(bob, "MinutesWe ship on Friday.");
  await bob.getByText("We ship").click();
  await waitFor("his cursor is at the end", () =>
    bob.evaluate("getSelection().anchorNode?.textContent === '.'"),
  );
  await bob.keyboard.type(" If the tests pass.\n- Tell support");
  await shows(ann, "MinutesWe ship on Friday. If the tests pass.Tell support");
  await screenshot(ann, "tiptap-example");

  const invitation = { email: "admin@example.com", role: "admin" };
  const operator = { ...tenant, apiKey: OPERATOR_KEY };
  const { url } = await call<{ url: string }>(
    operator,
    "POST",
    `/tenants/${tenant.tenantId}/invitations`,
    invitation,
  );
  const dashboard = await open(url);
  await dashboard.getByLabel("Choose a password").fill("the password of a test account");
  await dashboard.getByRole("button", { name: "Accept and sign in" }).click();
  await dashboard.getByRole("link", { name: "Documents", exact: true }).first().click();
  await dashboard.getByRole("link", { name: "tiptap-example" }).click();
  await dashboard.getByText("Live", { exact: true }).waitFor();
  await screenshot(dashboard, "tiptap-dashboard");

  const colours = [];
  for (const [user, text] of [
    ["ann", "MinutesWe ship on Friday."],
    ["bob", " If the tests pass.Tell support"],
  ]) {
    const passages = dashboard.locator(`#paper [data-tip^=${user}]`);
    assert.equal((await passages.allTextContents()).join("").replaceAll("\n", ""), text);
    const own = new Set<string>(
      await passages.evaluateAll((all) =>
        all.map((one) => one.ownerDocument.defaultView.getComputedStyle(one).backgroundColor),
      ),
    );
    assert.equal(own.size, 1);
    colours.push(...own);
  }
  assert.equal(new Set([...colours, "rgba(0, 0, 0, 0)"]).size, 3, `${colours}`);

  await call(tenant, "POST", "/docs/tiptap-example/restore", { seq: await lastSeqOf("ann") });
  await Promise.all([ann, bob].map((page) => shows(page, "MinutesWe ship on Friday.")));
  await call(tenant, "DELETE", "/docs/tiptap-example");
  await ann.getByText("This document was erased").waitFor();
  await bob.reload();
  await bob.getByText("This document was erased").waitFor();
  assert.deepEqual(faults, []);

  async function lastSeqOf(user: string) {
    const { spans } = await call<{ spans: { userId: string; lastSeq: number }[] }>(
      tenant,
      "GET",
      "/docs/tiptap-example/blame",
    );
    return spans.find(({ userId }) => userId === user)?.lastSeq;
  }
});
