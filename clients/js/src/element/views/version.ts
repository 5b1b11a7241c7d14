// The selected version: its title, what can be done with it, and its content.

import type { Version } from "../../browser/versions.ts";
import { type Child, h, type View } from "../dom.ts";
import type { Locale } from "../locale.ts";
import { MARKS } from "../marking.ts";
import type { Panel } from "../panel.ts";
import { placeLabel, scrollToNextChange } from "./marks.ts";
import { avatar, button, closeButton, type Frame, icon, iconButton, nameOf } from "./parts.ts";
import { taskView } from "./task.ts";

const MODES = [
  ["changes", "showChanges"],
  ["authors", "showAuthors"],
  ["clean", "showClean"],
] as const;

export function versionView(panel: Panel, frame: Frame): View {
  const { version, task, notice } = panel;
  const { locale } = frame;
  // A revert changes the current version, whichever the run is in.
  const shown = task?.kind === "revert" ? panel.timeline.versions[0] : version;
  const back = { "data-id": "back", class: "back", onclick: () => panel.turnTo("list", "list") };
  return h("div", { class: "main", part: "preview" }, [
    h("header", { class: "bar" }, [
      iconButton("back", locale.text("back"), back),
      h("div", { class: "heading" }, shown && heading(panel, shown, locale)),
      version && !task && !frame.isReadOnly && actions(panel, version, locale),
      closeButton(frame),
    ]),
    task ? taskView(panel, task, frame) : version && tools(panel, version, frame),
    h("div", { class: "notice", role: "status" }, notice && [icon("done"), locale.text(notice)]),
    paper(panel, locale),
  ]);
}

function heading({ timeline, people }: Panel, version: Version, locale: Locale): Child {
  const { seq, at, names } = version;
  const namer = timeline.names.find(({ name }) => name === names[0])?.userId;
  const details = [
    seq === timeline.head && locale.text("current"),
    names.length > 0 && at && locale.moment(at),
    namer && locale.text("namedBy", { user: people.users.get(namer).name }),
  ];
  return [
    h("h3", {}, h("bdi", {}, locale.title(version))),
    h("p", {}, details.filter(Boolean).join(" · ")),
  ];
}

function actions(panel: Panel, version: Version, locale: Locale): View {
  const action = (kind: "name" | "restore", label: string, style?: string) =>
    button(
      {
        "data-id": kind,
        class: style,
        "aria-label": label,
        onclick: () => panel.begin({ kind, version }),
      },
      [icon(kind), h("span", {}, label)],
    );
  return h("div", { class: "actions" }, [
    !version.isPruned && action("name", locale.text(version.names.length > 0 ? "rename" : "name")),
    version.seq !== panel.timeline.head && action("restore", locale.text("restore"), "primary"),
  ]);
}

function tools(panel: Panel, version: Version, { locale, isReadOnly }: Frame): Child {
  const { people, mode, preview } = panel;
  const agents = new Set(version.authors.flatMap(({ agent }) => agent ?? []));
  const hasMarks = Boolean(preview.content?.querySelector(MARKS));
  const isUnchanged = preview.content && !preview.isAwaited && version.since !== undefined;
  const step = (name: "up" | "down", label: string, direction: 1 | -1) =>
    iconButton(name, label, {
      onclick: ({ currentTarget }: Event) => scrollToNextChange(currentTarget as Node, direction),
    });
  return [
    h("div", { class: "tools" }, [
      h("div", { class: "modes", role: "group", "aria-label": locale.text("show") }, [
        MODES.map(([each, label]) =>
          button({ "aria-pressed": each === mode, onclick: () => panel.setMode(each) }, [
            locale.text(label),
          ]),
        ),
      ]),
      mode === "changes" &&
        (hasMarks
          ? h("div", {}, [
              step("up", locale.text("previousChange"), -1),
              step("down", locale.text("nextChange"), 1),
            ])
          : isUnchanged && h("p", {}, locale.text("noChanges"))),
    ]),
    [...agents].map((agent) => {
      const name = nameOf({ agent }, people, locale);
      const onclick = () => panel.begin({ kind: "revert", version, agent });
      return h("div", { key: agent, class: "agent", "--ink": people.colourOf({ agent }) }, [
        avatar({ agent }, people),
        h("p", {}, locale.text("agentEdited", { agent: name })),
        !isReadOnly && button({ "data-id": "revert", onclick }, locale.text("revert")),
      ]);
    }),
  ];
}

function paper(panel: Panel, locale: Locale): View {
  const { content, error, isAwaited } = panel.preview;
  const props = {
    "data-id": "paper",
    class: "paper",
    role: "document",
    tabindex: 0,
    "aria-label": locale.text("preview"),
    "aria-busy": isAwaited,
    onpointerover: ({ target }: Event) => placeLabel(target as Element),
  };
  const message = (text: string, action?: Child) =>
    h(
      "div",
      { key: text, class: "message", role: action ? "alert" : null },
      h("p", {}, text),
      action,
    );
  if (!panel.version) return h("div", props, !panel.isLoaded && message(locale.text("loading")));
  if (error !== undefined) {
    const retry = button({ onclick: () => panel.reloadPreview() }, locale.text("retry"));
    return h("div", props, message(locale.error(error), retry));
  }
  if (!content) return h("div", props, message(locale.text("loading")));
  const isBlank =
    !content.textContent && !content.querySelector("img, hr, table, data, [data-key]");
  return h("div", props, isBlank ? message(locale.text("blank")) : content);
}
