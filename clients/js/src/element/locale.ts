// Texts, times and numbers in the page's language.

import type { Version } from "../browser/versions.ts";
import { AnnalsError, DocNotFoundError, type ErrorCode } from "../errors.ts";
import { english, type Strings } from "./strings.ts";

const ERRORS: Partial<Record<ErrorCode, keyof Strings>> = {
  doc_not_found: "errorNoHistory",
  unauthenticated: "errorForbidden",
  forbidden: "errorForbidden",
  history_pruned: "errorPruned",
  not_found: "errorPruned",
  not_replayable: "errorUnsupported",
  legal_hold: "errorHold",
  seq_conflict: "errorBusy",
  already_exists: "errorNameTaken",
};

const DAY_MS = 86_400_000;
const midnight = (time: string | number) => new Date(time).setHours(0, 0, 0, 0);

/** A tag that is not well formed counts as none, as it does elsewhere in a page. */
function localesOf(lang: string | undefined): string[] {
  try {
    return Intl.getCanonicalLocales(lang);
  } catch {
    return [];
  }
}

export class Locale {
  readonly #strings: Strings;
  readonly #time: Intl.DateTimeFormat;
  readonly #date: Intl.DateTimeFormat;
  readonly #moment: Intl.DateTimeFormat;
  readonly #days: Intl.RelativeTimeFormat;
  readonly #percent: Intl.NumberFormat;

  constructor(lang: string | undefined, strings: Partial<Strings>) {
    const locales = localesOf(lang);
    this.#strings = { ...english, ...strings };
    this.#time = new Intl.DateTimeFormat(locales, { timeStyle: "short" });
    this.#date = new Intl.DateTimeFormat(locales, { dateStyle: "long" });
    this.#moment = new Intl.DateTimeFormat(locales, { dateStyle: "medium", timeStyle: "short" });
    this.#days = new Intl.RelativeTimeFormat(locales, { numeric: "auto" });
    this.#percent = new Intl.NumberFormat(locales, { style: "percent" });
  }

  text(key: keyof Strings, fields: Record<string, string | number> = {}): string {
    return this.#strings[key].replace(/\{(\w+)\}/g, (field, name) => String(fields[name] ?? field));
  }

  time(at: string): string {
    return this.#time.format(new Date(at));
  }

  moment(at: string): string {
    return this.#moment.format(new Date(at));
  }

  day(at: string): string {
    const days = Math.round((midnight(at) - midnight(Date.now())) / DAY_MS);
    if (days === 0 || days === -1) return this.#days.format(days, "day");
    return this.#date.format(new Date(at));
  }

  /** A part that rounds to nothing is still a part. */
  percent(share: number): string {
    if (share > 0 && share < 0.005) return `<${this.#percent.format(0.01)}`;
    return this.#percent.format(share);
  }

  title({ names, at }: Version): string {
    return names.join(" · ") || (at ? this.moment(at) : this.text("oldest"));
  }

  error(error: unknown): string {
    if (!(error instanceof AnnalsError)) return this.text("errorOther");
    if (error instanceof DocNotFoundError && error.erased) return this.text("errorErased");
    return this.text(error.transient ? "errorNetwork" : (ERRORS[error.code] ?? "errorOther"));
  }
}
