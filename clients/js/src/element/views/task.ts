// The form in which the user names a version, or confirms a restore or a revert.

import { AnnalsError } from "../../errors.ts";
import { type Child, h, type View } from "../dom.ts";
import type { Locale } from "../locale.ts";
import type { Panel, Task } from "../panel.ts";
import { button, type Frame, fullNameOf, nameOf } from "./parts.ts";

interface Form {
  label: string;
  body: Child;
  confirm: string;
  submit(form: HTMLFormElement): void;
  isReady?: boolean;
  /** A button besides those that cancel and confirm. */
  other?: Child;
}

export function taskView(panel: Panel, task: Task, { locale }: Frame): View {
  const form = { name: naming, restore: restoring, revert: reverting }[task.kind];
  const { label, body, confirm, submit, isReady = true, other } = form(panel, task, locale);
  const { error, isBusy } = task;
  const isBadName =
    task.kind === "name" && error instanceof AnnalsError && error.code === "invalid_request";
  const onsubmit = (event: SubmitEvent) => {
    event.preventDefault();
    submit(event.currentTarget as HTMLFormElement);
  };
  const props = { key: task.kind, class: "task", "aria-label": label, "aria-busy": isBusy };
  return h("form", { ...props, onsubmit }, [
    h("div", { class: "question" }, [
      body,
      error !== undefined &&
        h("p", { class: "error", role: "alert" }, [
          isBadName ? locale.text("errorBadName") : locale.error(error),
        ]),
    ]),
    // A button that is `disabled` would lose the focus.
    h("div", { class: "actions" }, [
      other,
      button({ "data-id": "cancel", "aria-disabled": isBusy, onclick: () => panel.cancel() }, [
        locale.text("cancel"),
      ]),
      button({ type: "submit", class: "primary", "aria-disabled": isBusy || !isReady }, confirm),
    ]),
  ]);
}

function naming(panel: Panel, task: Task, locale: Locale): Form {
  const [name] = task.version.names;
  const label = locale.text("nameLabel");
  const field = { "data-id": "name-field", value: name, autocomplete: "off", dir: "auto" };
  const remove = { class: "quiet", onclick: () => panel.name(task, undefined) };
  return {
    label,
    body: h("label", {}, h("b", {}, label), h("input", { ...field, required: !name })),
    confirm: locale.text("save"),
    submit: (form) => panel.name(task, form.querySelector("input")?.value.trim() || undefined),
    other: name && button(remove, locale.text("removeName")),
  };
}

function restoring(panel: Panel, task: Task, locale: Locale): Form {
  const label = locale.text("restoreQuestion");
  return {
    label,
    body: [h("b", {}, label), h("p", {}, locale.text("restoreDetail"))],
    confirm: locale.text("restoreConfirm"),
    submit: () => panel.restore(task),
  };
}

function reverting(panel: Panel, task: Task, locale: Locale): Form {
  const { agent, plan, runs = [] } = task;
  const label = locale.text("revertQuestion", { agent: nameOf({ agent }, panel.people, locale) });
  const titles = runs.map((run, at) => {
    const author = fullNameOf(run, panel.people, locale);
    const title = locale.text("runAt", { author, time: locale.moment(run.at) });
    // Several may have begun in the same minute.
    return runs.length > 1 ? `${runs.length - at}. ${title}` : title;
  });
  const withoutText = plan?.isEmpty ? "revertNothing" : "revertNoText";
  const detail = !plan || plan.changesText ? "revertDetail" : withoutText;
  const choice = {
    "aria-label": locale.text("run"),
    disabled: task.isBusy,
    onchange: ({ target }: Event) =>
      panel.chooseRun(task, (target as HTMLSelectElement).selectedIndex),
  };
  return {
    label,
    body: [
      h("b", {}, label),
      titles.length > 1
        ? h("select", choice, [titles.map((title) => h("option", {}, title))])
        : h("p", {}, titles[0] ?? (panel.preview.isAwaited && locale.text("loading"))),
      h("p", { role: "status" }, locale.text(detail)),
      plan?.changesText &&
        h("p", { class: "legend" }, [
          h("span", { class: "goes" }, locale.text("willGo")),
          h("span", { class: "returns" }, locale.text("willReturn")),
        ]),
    ],
    confirm: locale.text("revertConfirm"),
    submit: () => panel.revert(task),
    isReady: plan?.isEmpty === false,
  };
}
