// The list of versions, by day. It is one stop for the Tab key, and the arrow keys move in it.

import type { Version } from "../../browser/versions.ts";
import { type Child, h, type View } from "../dom.ts";
import type { Locale } from "../locale.ts";
import type { Panel } from "../panel.ts";
import { keyOf } from "../people.ts";
import { button, type Frame, icon, nameOf } from "./parts.ts";

const MOST_AUTHORS = 4;

const STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export function listView(panel: Panel, { locale }: Frame): Child {
  const { listed, version, paging, isNamedOnly, isLoaded } = panel;
  const days: [string, Version[]][] = [];
  for (const each of listed) {
    // What comes before the log has only the time of its naming, if any.
    const day = each.at && each.since !== undefined ? locale.day(each.at) : locale.text("undated");
    if (days.at(-1)?.[0] !== day) days.push([day, []]);
    days.at(-1)?.[1].push(each);
  }
  const list = {
    "data-id": "list",
    role: "listbox",
    tabindex: 0,
    "aria-label": locale.text("versions"),
    "aria-activedescendant": version && `version-${version.seq}`,
    "aria-busy": !isLoaded,
    onkeydown: (event: KeyboardEvent) => onKey(panel, event),
  };
  const toggle = {
    class: "switch",
    role: "switch",
    "aria-checked": isNamedOnly,
    onclick: () => panel.filter(undefined, !isNamedOnly),
  };
  const older = {
    class: "older",
    "aria-disabled": paging.isBusy,
    onclick: (event: MouseEvent) => {
      // This button goes with the last page.
      const list = (event.currentTarget as Element).parentElement?.firstElementChild;
      (list as HTMLElement).focus({ preventScroll: true });
      void panel.loadOlder();
    },
  };
  return [
    h("div", { class: "caption filters" }, [
      h("h3", {}, locale.text("versions")),
      button(toggle, locale.text("namedOnly")),
    ]),
    h("div", { class: "versions", tabindex: -1 }, [
      h("div", list, [
        days.map(([day, versions]) =>
          h("div", { role: "group", "aria-label": day }, [
            h("div", { class: "day", "aria-hidden": true }, day),
            versions.map((each) => row(panel, each, each.seq === version?.seq, locale)),
          ]),
        ),
      ]),
      listed.length === 0 &&
        h(
          "p",
          { class: "hint" },
          locale.text(isLoaded && !paging.isBusy ? "noVersions" : "loading"),
        ),
      paging.error !== undefined &&
        h("p", { class: "hint error", role: "alert" }, locale.error(paging.error)),
      panel.hasOlder && button(older, locale.text("older")),
    ]),
  ];
}

function onKey(panel: Panel, event: KeyboardEvent): void {
  const { listed, version } = panel;
  const step = STEPS[event.key];
  const opens = event.key === "Enter" || event.key === " ";
  if (!version || !(step || opens) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (opens) {
    panel.turnTo("version", "paper");
    return;
  }
  const at = listed.findLastIndex(({ seq }) => seq >= version.seq) + step;
  const next = listed[Math.max(0, Math.min(at, listed.length - 1))];
  panel.select(next);
  const list = event.currentTarget as Element;
  list.querySelector(`#version-${next.seq}`)?.scrollIntoView({ block: "nearest" });
  if (next === listed.at(-1) && panel.hasOlder) void panel.loadOlder();
}

function row(panel: Panel, version: Version, isSelected: boolean, locale: Locale): View {
  const { seq, at, names } = version;
  const isCurrent = seq === panel.timeline.head;
  const time = at && locale.time(at);
  const props = {
    // The newest keeps its element while edits move it on.
    key: `${version.since} ${version.since === undefined ? seq : ""}`,
    id: `version-${seq}`,
    class: names.length > 0 ? "row named" : "row",
    part: "version",
    role: "option",
    "aria-selected": isSelected,
    onclick: () => {
      panel.select(version);
      panel.turnTo("version", "back");
    },
  };
  return h("div", props, [
    h("div", { class: "line" }, [
      h("bdi", { class: "title" }, names.join(" · ") || time || locale.text("oldest")),
      isCurrent && h("span", { class: "tag accent" }, locale.text("current")),
      names.length > 0 && h("span", { class: "time" }, time),
    ]),
    origin(panel, version, locale),
    authors(panel, version, locale),
  ]);
}

function origin({ timeline }: Panel, { restoredFrom }: Version, locale: Locale): Child {
  if (restoredFrom === undefined || restoredFrom === null) return;
  const isIt = ({ seq }: Version) => seq === restoredFrom;
  const from = timeline.versions.find(isIt) ?? timeline.named.find(isIt);
  const text = from
    ? locale.text("restoredFrom", { version: locale.title(from) })
    : locale.text("restoredEarlier");
  return h("div", { class: "origin" }, icon("restore"), h("span", {}, text));
}

function authors({ people, timeline }: Panel, version: Version, locale: Locale): Child {
  const all = [...new Map(version.authors.map((actor) => [keyOf(actor), actor])).values()];
  const namer = timeline.names.find(({ name }) => name === version.names[0])?.userId;
  if (all.length === 0 && !namer) return;
  return h("div", { class: "people" }, [
    all
      .slice(0, MOST_AUTHORS)
      .map((actor) =>
        h("span", { class: "person", "--ink": people.colourOf(actor) }, [
          actor.agent ? icon("agent") : h("i", {}),
          h("bdi", {}, nameOf(actor, people, locale)),
        ]),
      ),
    all.length > MOST_AUTHORS &&
      h("span", {}, locale.text("moreAuthors", { count: all.length - MOST_AUTHORS })),
    all.length === 0 && namer && locale.text("namedBy", { user: people.users.get(namer).name }),
  ]);
}
