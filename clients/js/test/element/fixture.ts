// A page with the panel under a strict content security policy, and histories for it to show.

import assert from "node:assert/strict";
import { after, type TestContext } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import type { BrowserContextOptions } from "playwright-core";
import * as Y from "yjs";

import type { AnnalsClient, Api } from "../../src/index.ts";
import { launch, serve } from "../chromium.ts";
import { setUp } from "../fixture.ts";
import { PanelPage } from "./page.ts";

export const [{ text: bundle }] = (
  await build({
    entryPoints: [fileURLToPath(new URL("../../src/element/index.ts", import.meta.url))],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  })
).outputFiles;

const browser = await launch();
after(() => browser.close());

/** It runs before the element is defined, as a framework's may. */
const SET_UP = `
  globalThis.heard = [];
  for (const type of ["annals-restore", "annals-revert", "annals-error"])
    addEventListener(type, (event) => {
      event.preventDefault();
      heard.push([type, event.detail.error?.message ?? event.detail]);
    });
  const panel = document.querySelector("annals-history");
  panel.getToken = () => fetch("/token").then((reply) => reply.json());
  panel.getUsers = async (ids) => ids.map((id) => ({ ann: "Ann", bob: "Bob" })[id]);`;

export interface Edit {
  /** After nine o'clock on 2 March 2020. */
  minute: number;
  userId?: string;
  agent?: string;
  clientId?: string;
  patches: unknown[];
}

/** Only an import can give entries their times. */
export function importHistory(
  annals: AnnalsClient,
  format: string,
  snapshot: unknown,
  edits: Edit[],
) {
  const entries = edits.map(({ minute, ...edit }, at) => {
    const createdAt = Date.UTC(2020, 2, 2, 9, minute);
    return { type: "entry", seq: at + 1, clientId: "tab", createdAt, ...edit };
  });
  const lines = [{ type: "document", id: "doc", format, snapshot }, ...entries];
  return annals.importArchive(lines.map((line) => JSON.stringify(line)).join("\n"));
}

export const typed = (minute: number, userId: string, at: number, insert: string): Edit => ({
  minute,
  userId,
  patches: [{ at, insert }],
});

export const base64 = (update: Uint8Array) => Buffer.from(update).toString("base64");

/** A node as Tiptap keeps it in Yjs. */
export function block(name: string, ...content: (Y.XmlText | Y.XmlElement)[]): Y.XmlElement {
  const element = new Y.XmlElement(name);
  element.insert(0, content);
  return element;
}

/** The panel reaches Annals through `proxy`. A script's error or a breach of the policy fails the test. */
export async function setUpPanel(t: TestContext) {
  const { direct: annals, proxy, tenant } = await setUp(t, []);
  const tokens = {
    count: 0,
    issue: (scopes: Api.Scope[] = ["read", "write"]): Promise<unknown> =>
      annals.createToken({ docId: "doc", userId: "ann", scopes }),
  };

  async function open(attributes = "", options: BrowserContextOptions = {}) {
    const policy = `default-src 'none'; script-src 'self'; connect-src 'self' ${proxy.url}; img-src data:; require-trusted-types-for 'script'; trusted-types 'none'`;
    const html = `<!doctype html><html lang="en-GB"><meta charset="utf-8"><link rel="icon" href="data:,">
      <meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
      <button popovertarget="panel">History</button>
      <annals-history id="panel" ${attributes} url="${proxy.url}" doc="doc"></annals-history>
      <script src="set-up.js"></script><script type="module" src="element.js"></script>`;
    const url = await serve(t, async ({ url }, response) => {
      if (url === "/token") {
        tokens.count++;
        response.end(JSON.stringify(await tokens.issue()));
      } else if (url === "/") {
        response.writeHead(200, { "content-type": "text/html", "content-security-policy": policy });
        response.end(html);
      } else {
        response.setHeader("content-type", "text/javascript");
        response.end(url === "/element.js" ? bundle : SET_UP);
      }
    });
    const viewport = { width: 1100, height: 700 };
    const page = await browser.newPage({ viewport, timezoneId: "UTC", ...options });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on(
      "console",
      (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
    );
    t.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return Object.assign(new PanelPage(page), {
      /** The element's events so far, each with its detail or its error's message. */
      heard: () => page.evaluate<[string, unknown][]>("heard"),
    });
  }
  const text = async () => (await annals.content("doc")).content;
  return { annals, proxy, tenant, tokens, open, text };
}
