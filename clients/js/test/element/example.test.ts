import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";

import { AnnalsClient } from "../../src/index.ts";
import { launch, screenshot } from "../chromium.ts";
import { server } from "../fixture.ts";
import { Process } from "../hocuspocus/process.ts";
import { PanelPage, until } from "./page.ts";

test("in the Tiptap example, one user reverts an agent and restores, and another follows", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const tenant = await server.tenant();
  const script = new URL("../../example/server.ts", import.meta.url);
  const { host } = await new Process(t, script, tenant).start();
  const faults: unknown[] = [];
  async function open(user: string) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
    page.on("pageerror", (error) => faults.push(error));
    await page.goto(`http://${host}/?user=${user}`);
    await page.getByText("Saved", { exact: true }).waitFor();
    return page;
  }
  const shows = (page: Page, text: string) =>
    until(() => page.locator(".tiptap").textContent(), text);
  async function typeAtEnd(page: Page, text: string) {
    await page.locator(".tiptap").evaluate((it) => Object(it).editor.commands.focus("end"));
    await page.locator(".tiptap:focus").waitFor();
    await page.keyboard.type(text);
  }

  const [ann, bob] = [await open("ann"), await open("bob")];
  const panel = new PanelPage(ann);
  await typeAtEnd(ann, "# Minutes\nWe meet in order to plan.");
  await shows(bob, "MinutesWe meet in order to plan.");
  await ann.getByRole("button", { name: "History" }).click();
  await panel.name("First draft");
  await panel.click("Close");

  await typeAtEnd(bob, " Bring cake.");
  await shows(ann, "MinutesWe meet in order to plan. Bring cake.");
  await typeAtEnd(ann, " And tea.");
  await shows(bob, "MinutesWe meet in order to plan. Bring cake. And tea.");
  await bob.getByRole("button", { name: "Ask the assistant" }).click();
  const added = "Next step: agree on a date, and tell everyone.";
  await shows(bob, `MinutesWe meet to plan. Bring cake. And tea.${added}`);
  await typeAtEnd(bob, " Soon!");
  await shows(ann, `MinutesWe meet to plan. Bring cake. And tea.${added} Soon!`);

  await ann.getByRole("button", { name: "History" }).click();
  await until(
    async () => (await panel.marks()).filter(([label]) => label.startsWith("Added")).slice(-4),
    [
      ["Added by bob", " Bring cake."],
      ["Added by ann", " And tea."],
      ["Added by Assistant for bob", added],
      ["Added by bob", " Soon!"],
    ],
  );
  const colours = await Promise.all(["ann", "bob", "Assistant"].map((it) => panel.colourOf(it)));
  assert.equal(new Set(colours).size, 3, `${colours}`);
  const underlines = await panel.content
    .locator("ins")
    .evaluateAll((all) => all.slice(-4).map((it) => getComputedStyle(it).textDecorationColor));
  assert.deepEqual(underlines, [colours[1], colours[0], colours[2], colours[1]]);
  await screenshot(ann, "tiptap-history");

  await panel.click("Revert…");
  await until(async () => (await panel.marks()).at(-1), ["Will be removed", added]);
  assert.match(`${await bob.locator(".tiptap").textContent()}`, /Next step/);
  await panel.click("Revert run");
  await shows(bob, "MinutesWe meet in order to plan. Bring cake. And tea. Soon!");
  await panel.sees("The run is reverted.");

  await panel.rows.filter({ hasText: "First draft" }).click();
  await panel.click("Restore");
  await panel.click("Restore version");
  await shows(bob, "MinutesWe meet in order to plan.");
  await panel.sees("Restored from First draft");

  const annals = new AnnalsClient(tenant);
  t.after(() => annals.close());
  const entries = await annals.listEntries("tiptap-example").toArray();
  assert.deepEqual(
    entries.filter((it) => it.clientId.startsWith("annals-")).map((it) => [it.clientId, it.userId]),
    [
      ["annals-revert", "ann"],
      ["annals-restore", "ann"],
    ],
  );
  assert.deepEqual(faults, []);
});
