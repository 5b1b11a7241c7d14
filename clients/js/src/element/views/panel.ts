// The whole panel: the list of versions beside the selected one, or a message in their place.

import { type Child, h, type View } from "../dom.ts";
import type { Panel } from "../panel.ts";
import { authorsView } from "./authors.ts";
import { listView } from "./list.ts";
import { button, closeButton, type Frame } from "./parts.ts";
import { versionView } from "./version.ts";

function header(frame: Frame, connection?: Panel["connection"]): View {
  const { locale } = frame;
  const state = connection !== "opening" && connection;
  return h("header", { class: "bar" }, [
    h("h2", {}, locale.text("title")),
    h("span", { class: `connection ${state || ""}`, role: "status" }, state && locale.text(state)),
    closeButton(frame),
  ]);
}

const region = ({ locale }: Frame) => ({
  part: "panel",
  role: "region",
  "aria-label": locale.text("title"),
});

export function messageView(frame: Frame, text: string, action?: Child): View {
  return h("div", { key: "message", class: "panel alone", ...region(frame) }, [
    header(frame),
    h("div", { class: "message", role: action ? "alert" : "status" }, h("p", {}, text), action),
  ]);
}

export function panelView(panel: Panel, frame: Frame): View {
  const { locale } = frame;
  if (panel.failure) {
    const retry = button({ onclick: frame.reload }, locale.text("retry"));
    return messageView(frame, locale.error(panel.failure), retry);
  }
  const onkeydown = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || event.isComposing || !panel.task) return;
    // Otherwise it would also close a popover or a dialog.
    event.preventDefault();
    event.stopPropagation();
    panel.cancel();
  };
  return h("div", { class: "panel", "data-page": panel.page, onkeydown, ...region(frame) }, [
    h("div", { class: "sidebar", part: "sidebar" }, [
      header(frame, panel.connection),
      listView(panel, frame),
      authorsView(panel, frame),
    ]),
    versionView(panel, frame),
  ]);
}
