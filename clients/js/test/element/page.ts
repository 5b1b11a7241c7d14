// The panel on a page, as its user finds their way in it.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Locator, Page } from "playwright-core";

import { waitFor } from "../server.ts";

/** Waits until `read` gives `expected`, and otherwise fails with what it last gave. */
export async function until<T>(read: () => T | Promise<T>, expected: T): Promise<void> {
  let last: T | undefined;
  const agrees = async () => {
    last = await read();
    return isDeepStrictEqual(last, expected);
  };
  await waitFor("it agrees", agrees).catch((error) => {
    assert.deepEqual(last, expected);
    throw error;
  });
}

export class PanelPage {
  readonly page: Page;
  readonly element: Locator;
  readonly rows: Locator;
  readonly content: Locator;

  constructor(page: Page) {
    this.page = page;
    this.element = page.locator("annals-history");
    this.rows = this.element.getByRole("listbox").getByRole("option");
    this.content = this.element.locator("[part=content]");
  }

  button(name: string | RegExp): Locator {
    return this.element.getByRole("button", { name, exact: true });
  }

  click(name: string | RegExp): Promise<void> {
    return this.button(name).click();
  }

  sees(text: string): Promise<void> {
    return this.element
      .getByText(text, { exact: true })
      .filter({ visible: true })
      .first()
      .waitFor();
  }

  shows(text: string): Promise<void> {
    return until(() => this.content.filter({ visible: true }).allTextContents(), [text]);
  }

  /** The label and the text of each passage that is marked. */
  marks(): Promise<string[][]> {
    return this.content
      .locator("[aria-description]:not(.filtered)")
      .evaluateAll((all) => all.map((it) => [`${it.ariaDescription}`, it.textContent]));
  }

  titles(): Promise<string[]> {
    return this.rows.locator(".title").allTextContents();
  }

  /** That of an author's dot in the list of versions. */
  colourOf(name: string): Promise<string> {
    const dot = this.rows.locator(".person", { hasText: name }).locator("i, svg").first();
    return dot.evaluate(
      (it) => getComputedStyle(it)[it.matches("i") ? "backgroundColor" : "color"],
    );
  }

  /** The label or the text of what has the focus. */
  focused(): Promise<string | undefined> {
    return this.element.evaluate(({ shadowRoot }) => {
      const active = shadowRoot?.activeElement;
      const label = active?.ariaLabel ?? active?.closest("label")?.textContent;
      return label ?? active?.textContent;
    });
  }

  async name(name: string): Promise<void> {
    await this.click(/^(Name|Rename)$/);
    await this.element.getByRole("textbox").fill(name);
    await this.click("Save");
    await this.sees("The name is saved.");
  }
}
