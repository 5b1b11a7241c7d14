// A whole case, by keyboard alone: an auditor looks into a document, an admin acts, and the auditor
// finds it all on record.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import type { Browser, Locator, Page } from "playwright-core";

import { open, run } from "./harness.ts";
import { slider, textAt } from "./scrubber.ts";

interface Invitation {
  email: string;
  path: string;
}

interface Input {
  url: string;
  auditor: Invitation;
  admin: Invitation;
  /** Of the text at version 201. */
  hash: string;
}

const MOST_TABS = 200;

async function tabTo(target: Locator) {
  await target.waitFor();
  for (let presses = 0; presses < MOST_TABS; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press("Tab");
  }
  assert.fail(`the Tab key does not reach ${target}`);
}

/** Presses a link or a button that leads to another page. */
async function follow(page: Page, role: "link" | "button", name: string) {
  await tabTo(page.getByRole(role, { name, exact: true }).first());
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
}

async function type(field: Locator, text: string) {
  await tabTo(field);
  await field.page().keyboard.type(text);
}

async function accept(browser: Browser, url: string, { path }: Invitation): Promise<Page> {
  const page = await open(browser, { url, cookie: null });
  await page.goto(path);
  await type(page.getByLabel("Choose a password"), "a password typed by hand");
  await follow(page, "button", "Accept and sign in");
  return page;
}

await run<Input>(async (browser, input) => {
  const auditor = await accept(browser, input.url, input.auditor);
  await follow(auditor, "link", "Documents");
  await follow(auditor, "link", "clownschool");
  await auditor.getByRole("button", { name: "Play" }).waitFor();
  await tabTo(slider(auditor));
  for (const key of ["Home", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight"]) await auditor.keyboard.press(key);
  const text = await textAt(auditor, 201);
  assert.equal(createHash("sha256").update(text).digest("hex"), input.hash);
  await auditor.waitForURL("**/clownschool?seq=201");
  await auditor.locator("#paper:not([aria-busy])").waitFor();
  const coloured = (author: string) => auditor.locator(`#paper [data-tip^=${author}]`).count();
  assert.ok((await coloured("author-0")) > 0 && (await coloured("author-2")) > 0);
  await tabTo(auditor.getByRole("button", { name: "author-2" }));
  await auditor.keyboard.press("Enter");
  await auditor.waitForURL("**/clownschool?seq=201&author=author-2#theirs");
  assert.equal(await textAt(auditor, 201), text);
  assert.ok((await coloured("author-0")) === 0 && (await coloured("author-2")) > 0);

  const admin = await accept(browser, input.url, input.admin);
  await follow(admin, "link", "Comments");
  await follow(admin, "button", "Resolve");
  await admin.getByText("The thread is resolved.").waitFor();
  await follow(admin, "link", "People");
  await follow(admin, "link", "author-1");
  await follow(admin, "link", "Erase this person");
  await type(admin.getByLabel("Reason"), "Case 4711");
  await type(admin.getByLabel("Type the id to confirm"), "author-1");
  await follow(admin, "button", "Erase for good");
  await admin.getByRole("heading", { name: "A person was erased" }).waitFor();
  await tabTo(admin.getByRole("link", { name: "Download the receipt" }));
  const [download] = await Promise.all([admin.waitForEvent("download"), admin.keyboard.press("Enter")]);
  const receipt = JSON.parse(readFileSync(await download.path(), "utf8"));

  await follow(auditor, "link", "Audit log");
  for (const parts of [
    ["Join the tenant", "as an auditor", input.auditor.email],
    ["Read a document", "Version 201", input.auditor.email, "clownschool"],
    ["Join the tenant", "as an admin", input.admin.email],
    ["Resolve a comment thread", input.admin.email, "clownschool"],
    ["Erase a user", `Receipt ${receipt.receiptId.slice(0, 8)}`, input.admin.email],
  ]) {
    const records = await auditor.getByRole("row").allInnerTexts();
    const tells = (record: string) => parts.every((part) => record.includes(part));
    assert.ok(records.some(tells), `no ${parts} in ${records.join("\n")}`);
  }
  assert.ok(!(await auditor.content()).includes("author-1"));
  await type(auditor.getByLabel("Person"), "author-1");
  await follow(auditor, "button", "Filter");
  await follow(auditor, "link", `Receipt ${receipt.receiptId.slice(0, 8)}`);
  await auditor.getByText("Case 4711").waitFor();
  await auditor.getByText("Valid", { exact: true }).waitFor();
  await follow(auditor, "link", "Audit log");
  await follow(auditor, "link", "Check for tampering");
  await auditor.getByText("The audit log is intact.").waitFor();
  return receipt;
});
