// The text of Markdown and of HTML, as their parsers give it.

import { Parser } from "commonmark";

const BLOCKS = "p, h1, h2, h3, h4, h5, h6, pre, li, ul, ol, blockquote, td, th, div, hr";

/** Neither format can tell an empty block from none. */
export const lines = (text: string) => text.split("\n").filter((line) => line !== "");

/** Throws if HTML within it has any text, since a parser of Markdown would not show that. */
export function markdownText(markdown: string) {
  const walker = new Parser().parse(markdown).walker();
  let text = "";
  for (let step = walker.next(); step; step = walker.next()) {
    const { type, literal } = step.node;
    if (type === "image" && step.entering) walker.resumeAt(step.node, false);
    else if (type === "html_block" && !/^(\s*<[^<>]*>)*$/.test(literal ?? "")) throw new Error(`text in HTML: ${literal}`);
    else if (type === "text" || type === "code" || type === "code_block") text += literal;
    else if (type === "softbreak") text += " ";
    else if (["linebreak", "paragraph", "heading"].includes(type) || literal === "<br>") text += "\n";
  }
  return text;
}

export function parsed(html: string) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

export function htmlText(html: string) {
  const fragment = parsed(html);
  for (const element of fragment.querySelectorAll(`br, ${BLOCKS}`)) {
    element.before("\n");
    element.after("\n");
  }
  return fragment.textContent;
}
