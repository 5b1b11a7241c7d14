// Writes text that is full of markup under random marks and in each kind of block, and reports where
// its Markdown or its HTML, once parsed, has other text or other marks.

import "../drivers/dom.ts";
import { isDeepStrictEqual } from "node:util";
import { HtmlRenderer, Parser } from "commonmark";
import { answer, seeded } from "../harness.ts";
import { type Server, StoredDocument } from "../server.ts";
import { htmlText, lines, markdownText, parsed } from "./read.ts";

const PIECES = [..."ab1é語🌊 \t\u00a0\u2028\\*_`[]()<>&~|#-+=!.:\"'", " ", "  ", "    ", "1.", "2)", "```", "---", "&amp;", "<b>", "word"];
const TAGS = { bold: "strong", italic: "em", underline: "u", strike: "s", code: "code", link: "a" };
const schema = {
  nodes: {
    doc: { content: "block+" },
    ...Object.fromEntries(["paragraph", "heading"].map((name) => [name, { content: "inline*", group: "block" }])),
    codeBlock: { content: "text*", group: "block" },
    ...Object.fromEntries(["blockquote", "listItem", "taskItem", "tableCell"].map((name) => [name, { content: "block+", group: "block" }])),
    ...Object.fromEntries(["bulletList", "table", "tableRow"].map((name) => [name, { content: "block+", group: "block" }])),
    orderedList: { content: "block+", group: "block", attrs: { start: { default: 1 } } },
    horizontalRule: { group: "block" },
    text: { group: "inline" },
    hardBreak: { inline: true, group: "inline" },
    image: { inline: true, group: "inline", attrs: { src: {}, alt: {} } },
  },
  marks: Object.fromEntries(Object.keys(TAGS).map((name) => [name, name === "link" ? { attrs: { href: {} } } : {}])),
};

function write({ below, pick }: ReturnType<typeof seeded>) {
  const some = <T>(most: number, make: () => T) => Array.from({ length: 1 + below(most) }, make);
  const words = () => some(3, () => pick(PIECES)).join("");
  /** Each character but white space, with the elements that it must lie in. */
  const marked: string[] = [];
  let text = "";
  function run(names: (keyof typeof TAGS)[], own = words(), around: string[] = []) {
    const tags = [...around, ...names.map((name) => TAGS[name])].sort();
    text += own;
    marked.push(...[...own.replace(/\s/g, "")].map((character) => [character, ...tags].join(" ")));
    return { type: "text", text: own, marks: names.map((type) => ({ type, attrs: { href: `/${pick(PIECES.slice(13))}` } })) };
  }
  function inline() {
    if (below(8) > 1) return run((Object.keys(TAGS) as (keyof typeof TAGS)[]).filter((_, index) => below(index < 2 ? 3 : 7) === 0));
    if (below(3) === 0) return { type: "image", attrs: { src: "a.png", alt: words() } };
    text += "\n";
    return { type: "hardBreak" };
  }
  function line(type: string, content: unknown[]) {
    text += "\n";
    return { type, content };
  }
  function block(depth: number): unknown {
    const holding = (type: string, make = () => block(depth + 1), attrs = {}) => ({ type, attrs, content: some(2, make) });
    const kinds = [
      () => line("paragraph", some(5, inline)),
      () => line("paragraph", below(4) ? some(5, inline) : []),
      () => line("heading", some(3, inline)),
      // Within a list, the parser empties a line of code that has only spaces.
      () => line("codeBlock", [run([], some(3, () => words().replace(/^[ \t]+$/, "$&;")).join("\n"), ["code"])]),
      () => ({ type: "horizontalRule" }),
      () => holding("blockquote"),
      () => holding("bulletList", () => holding(pick(["listItem", "taskItem"]))),
      () => holding("orderedList", () => holding("listItem"), { start: below(12) }),
      () => holding("table", () => holding("tableRow", () => holding("tableCell"))),
    ];
    return pick(kinds.slice(0, depth < 3 ? undefined : 5))();
  }
  const doc = { type: "doc", content: some(3, () => block(0)) };
  return { doc, text, marked };
}

function markedIn(node: Node, around: string[] = []): string[] {
  if (node instanceof Text) return [...node.data.replace(/\s/g, "")].map((character) => [character, ...around].join(" "));
  const own = Object.values(TAGS).filter((tag) => tag === node.nodeName.toLowerCase());
  return [...node.childNodes].flatMap((child) => markedIn(child, [...around, ...own].sort()));
}

await answer(async (input: Server & { seed: number; count: number }) => {
  const [draws, wrong] = [seeded(input.seed), [] as unknown[]];
  for (let number = 0; number < input.count; number++) {
    const [{ doc, text, marked }, stored] = [write(draws), new StoredDocument(input, `markup-${input.seed}-${number}`)];
    await stored.create({ format: "prosemirror", snapshot: { schema, doc } });
    const [markdown, html] = await Promise.all([stored.content("markdown"), stored.content("html")]);
    const rendered = new HtmlRenderer().render(new Parser().parse(markdown));
    for (const [reply, shown, expected] of [
      [markdown, lines(markdownText(markdown)), lines(text)],
      [markdown, markedIn(parsed(rendered)), marked],
      [html, lines(htmlText(html)), lines(text)],
      [html, markedIn(parsed(html)), marked],
    ]) {
      if (!isDeepStrictEqual(shown, expected)) wrong.push({ reply, shown, expected });
    }
  }
  return wrong;
});
