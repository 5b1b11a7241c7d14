// Whether HTML and JSON mark what changed between two versions.

import { isDeepStrictEqual } from "node:util";
import type { StoredDocument } from "../server.ts";
import { parsed } from "./read.ts";

interface Version {
  seq: number;
  text: string;
}

/** Each character but the line feeds, with its author. */
const credited = (text: string, userId: unknown) => [...text.replaceAll("\n", "")].map((letter) => `${letter} ${userId}`);

function changedIn(json: unknown, op: string): string[] {
  if (typeof json !== "object" || json === null) return [];
  const { change, text, insert } = json as { change?: { op: string; userId: string }; text?: string; insert?: string };
  if (change) return change.op === op ? credited(text ?? insert ?? "", change.userId) : [];
  return Object.values(json).flatMap((member) => changedIn(member, op));
}

function without(html: string, selector: string) {
  const fragment = parsed(html);
  for (const element of fragment.querySelectorAll(selector)) element.remove();
  return fragment;
}

export async function wrongChanges(stored: StoredDocument, old: Version, now: Version) {
  const query = `&seq=${now.seq}&since=${old.seq}`;
  const [html, json] = [await stored.content("html", query), JSON.parse(await stored.content("json", query))];
  const letters = (text: string | null) => text?.replaceAll("\n", "");
  const inHtml = (fragment: DocumentFragment, tag: "ins" | "del") =>
    [...fragment.querySelectorAll(tag)].flatMap(({ textContent, dataset }) => credited(textContent ?? "", dataset.user ?? null));
  // JSON marks only text, and in most editors a mention is none.
  const inserted = inHtml(json.root ? parsed(html) : without(html, "[data-type=mention]"), "ins");
  return Object.entries({
    "the older text": [letters(without(html, "ins").textContent), letters(old.text)],
    "the newer text": [letters(without(html, "del").textContent), letters(now.text)],
    "insertions in JSON": [changedIn(json, "insert"), inserted],
    "deletions in JSON": [changedIn(json, "delete"), inHtml(parsed(html), "del")],
  })
    .filter(([, [shown, expected]]) => !isDeepStrictEqual(shown, expected))
    .map(([as, [shown, expected]]) => ({ seq: now.seq, since: old.seq, as, shown, expected }));
}
