// Marks a version's elements with a blame or a diff, both of which know only its plain text.

import type { Change, Span } from "../api/schemas.generated.ts";
import type { Actor } from "../browser/versions.ts";

interface Piece extends Actor {
  text: string;
  /** What marks it. Only the text of an `ins` is not in the version. */
  tag?: "ins" | "del" | "span";
}

/** Finds what is marked, here or by Annals. */
export const MARKS = "ins, del, [data-written]";

const TAGS = { keep: undefined, insert: "ins", delete: "del" } as const;

/** Shows who wrote each part of `version`. A JSON document is shown as its paths. */
export function withBlame(version: HTMLElement, spans: Span[]): HTMLElement {
  const pieces = spans.map((span): Piece => {
    return { ...span, text: span.text ?? `${span.path}\n`, tag: "span" };
  });
  return spans[0]?.path === undefined ? marked(version, pieces) : plain(pieces);
}

/** Shows what `changes` would do to `version`. */
export function withChanges(version: HTMLElement, changes: Change[]): HTMLElement {
  if (changes[0]?.path !== undefined) return plain(changes.flatMap(ofValue));
  const pieces = changes.map(({ op, text }) => ({ text: text ?? "", tag: TAGS[op] }));
  return changes.length === 0 ? version : marked(version, pieces);
}

function ofValue({ path, before, after }: Change): Piece[] {
  const value = (json: unknown, tag: Piece["tag"]) =>
    json === undefined ? [] : [{ text: " " }, { text: JSON.stringify(json), tag }];
  return [{ text: `${path}` }, ...value(before, "del"), ...value(after, "ins"), { text: "\n" }];
}

function nodeOf({ tag, userId, agent }: Piece, text: string): Node {
  if (!tag) return new Text(text);
  const element = document.createElement(tag);
  if (tag === "span") element.dataset.written = "";
  if (userId) element.dataset.user = userId;
  if (agent) element.dataset.agent = agent;
  element.append(text);
  return element;
}

function plain(pieces: Piece[]): HTMLElement {
  const root = document.createElement("div");
  const paragraph = root.appendChild(document.createElement("p"));
  for (const piece of pieces) paragraph.append(nodeOf(piece, piece.text));
  return root;
}

/** The plain text has line feeds between blocks, which the elements lack. All else is in both. */
function marked(version: HTMLElement, pieces: Piece[]): HTMLElement {
  const length = (text: string) => text.replaceAll("\n", "").length;
  const present = pieces.flatMap(({ tag, text }) => (tag === "ins" ? [] : text)).join("");
  if (length(present) !== length(version.textContent)) return plain(pieces);

  // The next to place is the last: a piece that is new, a line feed, or text without one.
  const rest = pieces
    .flatMap((piece) => {
      const texts = piece.tag === "ins" ? [piece.text] : piece.text.split(/(\n)/);
      return texts.filter(Boolean).map((text) => ({ ...piece, text }));
    })
    .reverse();
  const isBreak = (piece?: Piece) => piece?.text === "\n" && piece.tag !== "ins";
  for (const node of textsIn(version)) {
    const nodes = new DocumentFragment();
    let text = node.data;
    for (let piece = rest.pop(); piece; piece = rest.pop()) {
      if (piece.tag === "ins") {
        // It fills a block that is empty now, and so stands before this one's text.
        const isOwnLine = text === node.data && text[0] !== "\n" && isBreak(rest.at(-1));
        nodes.append(nodeOf(piece, isOwnLine ? `${piece.text}\n` : piece.text));
      } else if (text === "") {
        rest.push(piece);
        break;
      } else if (!isBreak(piece) || text[0] === "\n") {
        const taken = text.slice(0, piece.text.length);
        nodes.append(nodeOf(piece, taken));
        text = text.slice(taken.length);
        const left = piece.text.slice(taken.length);
        if (left) rest.push({ ...piece, text: left });
      }
    }
    nodes.append(text);
    node.replaceWith(nodes);
  }
  if (isBreak(rest.at(-1))) rest.pop();
  if (rest.some(({ tag }) => tag === "ins")) version.append(...plain(rest.reverse()).children);
  return version;
}

function textsIn(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts;
}
