// What a drawing of a document says, in the same words for an editor's markup and the dashboard's.

import type { Locator } from "playwright-core";

const MENTION = ".mention, [data-type=mention]";
const IMAGE = ".image, img[alt]:not(.ProseMirror-separator)";
const RULE = "hr, [role=separator]";
/** What is on the page, but not in the document. */
const CHROME = "label, .byline, .ProseMirror-trailingBreak";

/** Where a piece of content may stand. Lexical names some marks by the classes of its theme. */
const WITHIN = {
  ...Object.fromEntries([1, 2, 3].map((level) => [`heading ${level}`, `h${level}, .h${level}`])),
  quote: "blockquote, [role=blockquote]",
  "code block": "pre, [role=code], code.block",
  centred: "[style*='text-align: center'], .align-center",
  bold: "strong",
  italic: "em",
  underline: "u, .underline",
  strike: "s, .strikethrough",
  code: "code:not(pre > *, .block)",
  highlight: "mark",
  superscript: "sup",
  subscript: "sub",
};

/** The lines of `root`. Each is a list of `places: content`, with one item for each change of place. */
export async function structure(root: Locator): Promise<string[][]> {
  const pieces = await root.evaluate(
    (root, { MENTION, IMAGE, RULE, CHROME, WITHIN }) => {
      const [pieces, all] = [[], [...root.querySelectorAll("*")]] as [[number, string, string][], Element[]];
      const [objects, walker] = [`${MENTION}, ${IMAGE}, ${RULE}, br`, document.createTreeWalker(root)];
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        const element = (node instanceof Element ? node : node.parentElement) as Element;
        if (element.matches("br") && !element.nextSibling) continue;
        if (element.closest(CHROME) || node.parentElement?.closest(objects)) continue;
        if (node === element && !element.matches(objects)) continue;

        let content = node.textContent ?? "";
        if (element.matches("br")) content = "\n";
        if (element.matches(RULE)) content = "[rule]";
        if (element.matches(MENTION)) content = `[mention ${content}]`;
        if (element.matches(IMAGE)) {
          const alt = element.getAttribute("alt") ?? element.querySelector(".alt")?.textContent;
          content = `[image ${alt} at ${element.getAttribute("src") ?? element.querySelector("a")?.href}]`;
        }

        const places = Object.entries(WITHIN).flatMap(([name, selector]) => (element.closest(selector) ? [name] : []));
        let line = element.parentElement === root ? element : undefined;
        for (let around = element; around !== root; around = around.parentElement as Element) {
          if (!around.matches(objects) && !getComputedStyle(around).display.startsWith("inline")) line ??= around;
          if (around instanceof HTMLAnchorElement) places.push(`link to ${around.href}`);
          if (around instanceof HTMLTableCellElement) {
            const row = (around.parentElement as HTMLTableRowElement).rowIndex;
            places.push(`${around.localName} ${row}.${around.cellIndex} of ${around.rowSpan}×${around.colSpan}`);
          }
          if (!(around instanceof HTMLLIElement)) continue;
          const list = around.parentElement as Element;
          const items = [...list.children].filter((item) => getComputedStyle(item).display === "list-item");
          if (around.matches("[data-checked=true], [aria-checked=true], :has(> .ticked)")) places.push("done");
          else if (around.matches("[data-checked], [aria-checked], :has(> .box)")) places.push("to do");
          else if (!items.includes(around)) places.push("nested");
          else if (list instanceof HTMLOListElement) places.push(`item ${around.value || list.start + items.indexOf(around)}`);
          else places.push("bullet");
        }
        pieces.push([all.indexOf(line ?? root), places.join(", "), content]);
      }
      return pieces;
    },
    { MENTION, IMAGE, RULE, CHROME, WITHIN },
  );

  const lines: string[][] = [];
  for (const [index, [line, places, content]] of pieces.entries()) {
    const [lineBefore, placesBefore] = pieces[index - 1] ?? [];
    if (line !== lineBefore) lines.push([]);
    const items = lines[lines.length - 1];
    if (line === lineBefore && places === placesBefore) items[items.length - 1] += content;
    else items.push(`${places}: ${content}`);
  }
  return lines;
}
