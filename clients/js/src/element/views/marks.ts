// The marked passages of the preview: their colours and labels, and scrolling between them.

import type { Actor } from "../../browser/versions.ts";
import type { Locale } from "../locale.ts";
import { MARKS } from "../marking.ts";
import type { Panel } from "../panel.ts";
import { keyOf } from "../people.ts";
import { fullNameOf } from "./parts.ts";

const SHOWN = `:is(${MARKS}):not(.filtered)`;

export function paint({ preview, people, author }: Panel, locale: Locale): void {
  const { content } = preview;
  if (!content) return;
  content.part.add("content");
  const isOutcome = content.classList.contains("outcome");
  for (const mark of content.querySelectorAll<HTMLElement>(MARKS)) {
    const { user, agent, moved, written } = mark.dataset;
    const actor: Actor = { userId: user, agent };
    const isDeleted = mark.localName === "del";
    let label = locale.text(isDeleted ? "willGo" : "willReturn");
    if (!isOutcome) {
      const change = moved === undefined ? (isDeleted ? "deleted" : "added") : "moved";
      const name = fullNameOf(actor, people, locale);
      label = locale.text(written === undefined ? change : "written", { author: name });
      mark.style.setProperty("--ink", people.colourOf(actor));
      mark.classList.toggle("filtered", author !== undefined && keyOf(author) !== keyOf(actor));
    }
    if (mark.getAttribute("aria-description") !== label)
      mark.setAttribute("aria-description", label);
  }
}

/** Moves a mark's label back the more, the further along its line it starts, so that it stays in view. */
export function placeLabel(target: Element): void {
  const [mark, paper] = [target.closest<HTMLElement>(MARKS), target.closest(".paper")];
  const first = mark?.getClientRects()[0];
  if (!first || !paper) return;
  const side = mark.matches(":dir(rtl)") ? "right" : "left";
  const view = paper.getBoundingClientRect();
  mark.style.setProperty("--shift", `${(100 * (view[side] - first[side])) / view.width}%`);
}

const paperIn = (root: Node) => (root as ParentNode).querySelector(".paper");

/** Unlike `scrollIntoView`, this leaves the page around the panel where it is. */
function reveal(paper: Element, mark: Element): void {
  const [view, { top }] = [paper.getBoundingClientRect(), mark.getBoundingClientRect()];
  if (top < view.top || top > view.bottom - view.height / 5)
    paper.scrollTop += top - view.top - view.height / 3;
}

export function scrollToFirstChange(root: Node): void {
  const paper = paperIn(root);
  if (!paper) return;
  paper.scrollTop = 0;
  const first = paper.querySelector(SHOWN);
  if (first) reveal(paper, first);
}

/** Points out the change after the one that it last did, or the one before. */
export function scrollToNextChange(within: Node, direction: 1 | -1): void {
  const paper = paperIn(within.getRootNode());
  const marks = [...(paper?.querySelectorAll(SHOWN) ?? [])];
  const at = marks.findIndex((mark) => mark.classList.contains("pointed"));
  const next = marks.at(at < 0 ? Math.min(direction, 0) : (at + direction) % marks.length);
  paper?.querySelector(".pointed")?.classList.remove("pointed");
  if (!paper || !next) return;
  next.classList.add("pointed");
  placeLabel(next);
  reveal(paper, next);
}
