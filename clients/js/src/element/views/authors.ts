// The document's authors with their shares of its text. Each is a filter.

import type { Actor } from "../../browser/versions.ts";
import { type Child, h, type View } from "../dom.ts";
import type { Locale } from "../locale.ts";
import type { Panel } from "../panel.ts";
import { keyOf } from "../people.ts";
import { avatar, button, type Frame, nameOf } from "./parts.ts";

export function authorsView(panel: Panel, { locale }: Frame): Child {
  const { people } = panel;
  const { all } = people;
  if (all.length === 0) return;
  const part = (actor: Actor) => {
    const share = people.shareOf(actor);
    const props = { key: keyOf(actor), "--ink": people.colourOf(actor), "--share": share };
    return Boolean(share) && h("i", props);
  };
  return h("div", { class: "authors", part: "authors" }, [
    h("div", { class: "caption" }, [
      h("h3", {}, locale.text("authors")),
      people.shareOf({}) !== undefined && h("span", {}, locale.text("share")),
    ]),
    h("div", { class: "shares", "aria-hidden": true }, all.map(part)),
    h("div", { class: "each", role: "group", "aria-label": locale.text("authors") }, [
      all.map((actor) => author(panel, actor, locale)),
    ]),
  ]);
}

function author(panel: Panel, actor: Actor, locale: Locale): View {
  const { people } = panel;
  const key = keyOf(actor);
  const isChosen = panel.author !== undefined && keyOf(panel.author) === key;
  const share = people.shareOf(actor);
  const props = {
    key,
    class: "author",
    "aria-pressed": isChosen,
    "--ink": people.colourOf(actor),
    onclick: () => panel.filter(isChosen ? undefined : actor),
  };
  return button(props, [
    avatar(actor, people),
    h("bdi", {}, nameOf(actor, people, locale)),
    actor.agent && h("span", { class: "tag" }, locale.text("agent")),
    share !== undefined && h("span", { class: "share" }, locale.percent(share)),
  ]);
}
