// The small parts of which the panel's views are made.

import type { Actor } from "../../browser/versions.ts";
import { type Child, h, type View } from "../dom.ts";
import type { Locale } from "../locale.ts";
import type { People } from "../people.ts";

/** What the views need of the element around them. */
export interface Frame {
  locale: Locale;
  isReadOnly: boolean;
  /** Only a popover, or a panel in a dialog, can be closed. */
  close: (() => void) | undefined;
  reload(): void;
}

/** Lines on a square of 16. */
const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  back: "M10 3L5 8l5 5",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  name: "M4.5 2.5h7v11L8 11l-3.5 2.5z",
  restore: "M3.2 6.2A5.2 5.2 0 1 1 3 9.4M2.8 2.8v3.5h3.5",
  agent: "M8 2l1.6 4.4L14 8l-4.4 1.6L8 14l-1.6-4.4L2 8l4.4-1.6z",
  done: "M3.5 8.5l3 3 6-7",
};

type Icon = keyof typeof ICONS;

export const icon = (name: Icon): View =>
  h("svg", { class: `icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true }, [
    h("path", { d: ICONS[name] }),
  ]);

export const button = (props: View["props"], ...children: Child[]): View =>
  h("button", { type: "button", ...props }, children);

export const iconButton = (name: Icon, label: string, props: View["props"]): View =>
  button({ "aria-label": label, title: label, ...props, class: `icon ${props.class ?? ""}` }, [
    icon(name),
  ]);

export const closeButton = ({ close, locale }: Frame): Child =>
  close && iconButton("close", locale.text("close"), { class: "close", onclick: close });

export const nameOf = (actor: Actor, people: People, locale: Locale): string =>
  people.nameOf(actor) ?? locale.text("unknown");

/** An agent's name with that of the user for whom it worked. */
export function fullNameOf(actor: Actor, people: People, locale: Locale): string {
  const name = nameOf(actor, people, locale);
  if (!actor.agent || !actor.userId) return name;
  return locale.text("agentFor", { agent: name, user: people.users.get(actor.userId).name });
}

export function avatar(actor: Actor, people: People): View {
  const [initial] = people.nameOf(actor) ?? "?";
  const props = { class: "avatar", "--ink": people.colourOf(actor), "aria-hidden": true };
  return h("span", props, actor.agent ? icon("agent") : initial.toLocaleUpperCase());
}
