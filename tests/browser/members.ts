// A tenant's life through the real forms and dialogs, with no mouse and no scripts.

import type { Page } from "playwright-core";

import { type Person, open, run } from "./harness.ts";

interface Input {
  operator: Person;
  tenant: string;
  admin: string;
  auditor: string;
  password: string;
}

const field = (page: Page, label: string) => page.getByLabel(label).filter({ visible: true }).first();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).press("Enter");
const sees = (page: Page, text: string) => page.getByText(text).first().waitFor();

/** Opens a dialog, and tabs past Cancel to its button. */
async function confirm(page: Page, name: string, row?: string) {
  const within = row ? page.getByRole("row", { name: row }) : page;
  await within.getByRole("button", { name, exact: true }).press("Enter");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
}

await run<Input>(async (browser, { operator, tenant, admin, auditor, password }) => {
  const tab = (person: Person) => open(browser, person, { javaScriptEnabled: false });
  async function invite(from: Page, email: string, role: RegExp): Promise<Page> {
    await field(from, "Email").fill(email);
    await from.getByRole("radio", { name: role }).press("Space");
    await press(from, "Create invitation");
    const link = await from.locator("code", { hasText: "/invitations/" }).innerText();
    const page = await tab({ url: operator.url, cookie: null });
    await page.goto(link);
    await field(page, "Choose a password").fill(password);
    await press(page, "Accept and sign in");
    await page.getByRole("link", { name: "Members" }).press("Enter");
    await sees(page, "Who can sign in");
    return page;
  }

  const ops = await tab(operator);
  await ops.goto("/operator");
  await ops.getByRole("textbox", { name: "Name", exact: true }).fill(tenant);
  await press(ops, "Create tenant");
  await field(ops, "Documents").fill("25");
  await press(ops, "Save quota");
  await sees(ops, "of 25");

  const ann = await invite(ops, admin, /^Admin/);
  const bo = await invite(ann, auditor, /^Auditor/);
  await ann.getByRole("link", { name: "Members" }).press("Enter");
  await confirm(ann, "Change role", auditor);
  await sees(ann, "The role is changed.");
  await bo.reload();
  await confirm(bo, "Remove", admin);
  await sees(bo, "The member is removed.");

  await ann.goto("/account");
  await field(ann, "Current password").fill(password);
  await field(ann, "New password").fill(`${password}!`);
  await field(ann, "New password again").fill(`${password}!`);
  await press(ann, "Change password");
  await sees(ann, "Your password is changed");
  await press(ann, "Erase account");
  await ann.keyboard.type(`${password}!\n`);
  await sees(ann, "Your account is erased");

  await press(ops, "Join");
  await sees(ops, "You are here as the operator");
  await press(ops, "Leave");
  await confirm(ops, "Suspend");
  await sees(ops, "The tenant is suspended.");
  await ops.getByRole("link", { name: "Erase…" }).press("Enter");
  await field(ops, "Type the tenant's name").fill(tenant);
  await press(ops, "Erase the tenant for good");
  await sees(ops, "Download the receipt");
});
