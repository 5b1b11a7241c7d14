// The custom element: its attributes and properties, and when its panel is drawn and connected.

import { TokenClient } from "../browser/client.ts";
import type { GetToken } from "../browser/token.ts";
import { render } from "./dom.ts";
import { Locale } from "./locale.ts";
import { Panel, type PanelHost } from "./panel.ts";
import type { GetProfiles } from "./profile.ts";
import { checkStrings, type Strings } from "./strings.ts";
import { styleSheet } from "./styles/index.ts";
import { paint, scrollToFirstChange } from "./views/marks.ts";
import { messageView, panelView } from "./views/panel.ts";
import type { Frame } from "./views/parts.ts";

/** A server that renders the page can import this module too. */
const Base = globalThis.HTMLElement ?? (Object as unknown as typeof HTMLElement);

const PROPERTIES = ["url", "doc", "readOnly", "getToken", "getUsers", "getAgents", "strings"];

export class AnnalsHistoryElement extends Base {
  static readonly observedAttributes = ["url", "doc", "readonly", "lang", "popover"];
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #size = new ResizeObserver(() => this.#schedule());
  #getToken: GetToken | undefined;
  #getUsers: GetProfiles | undefined;
  #getAgents: GetProfiles | undefined;
  #strings: Partial<Strings> = {};
  #locale: { lang: string | undefined; locale: Locale } | undefined;
  /** An error where `url` or `doc` cannot be one. */
  #panel: Panel | Error | undefined;
  #following: AbortController | undefined;
  #isScheduled = false;
  #afterDrawing: (() => void)[] = [];

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styleSheet()];
    this.addEventListener("toggle", () => this.#onToggle());
  }

  /** The Annals server. */
  get url(): string {
    return this.getAttribute("url") ?? "";
  }
  set url(url: string) {
    this.setAttribute("url", url ?? "");
  }

  /** The document's id. */
  get doc(): string {
    return this.getAttribute("doc") ?? "";
  }
  set doc(doc: string) {
    this.setAttribute("doc", doc ?? "");
  }

  /** Leaves out naming, restoring and reverting, for a token that may only read. */
  get readOnly(): boolean {
    return this.hasAttribute("readonly");
  }
  set readOnly(readOnly: boolean) {
    this.toggleAttribute("readonly", Boolean(readOnly));
  }

  /** It is called for the first request, and again whenever the token has ended. */
  get getToken(): GetToken | undefined {
    return this.#getToken;
  }
  set getToken(getToken: GetToken | undefined) {
    this.#getToken = this.#checked("getToken", getToken);
  }

  get getUsers(): GetProfiles | undefined {
    return this.#getUsers;
  }
  set getUsers(getUsers: GetProfiles | undefined) {
    this.#getUsers = this.#checked("getUsers", getUsers);
  }

  get getAgents(): GetProfiles | undefined {
    return this.#getAgents;
  }
  set getAgents(getAgents: GetProfiles | undefined) {
    this.#getAgents = this.#checked("getAgents", getAgents);
  }

  /** Texts in place of the English ones. */
  get strings(): Partial<Strings> {
    return this.#strings;
  }
  set strings(strings: Partial<Strings> | undefined) {
    checkStrings(strings ?? {});
    [this.#strings, this.#locale] = [strings ?? {}, undefined];
    this.#schedule();
  }

  /** Forgets the token, the names and all that was loaded, and starts again. */
  reload(): void {
    this.#stop();
    this.#panel = undefined;
    this.#schedule();
  }

  connectedCallback(): void {
    // What a page set before this element was defined hides the accessors.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#size.observe(this);
    document.addEventListener("visibilitychange", this.#schedule);
  }

  disconnectedCallback(): void {
    this.#size.disconnect();
    document.removeEventListener("visibilitychange", this.#schedule);
    this.#stop();
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if ((name === "url" || name === "doc") && before !== after) this.reload();
    this.#schedule();
  }

  #checked<F>(name: string, value: F | undefined): F | undefined {
    if (typeof (value ?? Function) !== "function")
      throw new TypeError(`${name} must be a function`);
    this.#schedule();
    return value ?? undefined;
  }

  readonly #schedule = (): void => {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      this.#isScheduled = false;
      this.#connect();
      this.#draw();
    });
  };

  /** A panel that nobody can see makes no request, and holds no connection. */
  #connect(): void {
    const isShown = this.getClientRects().length > 0;
    if (!isShown || document.hidden) {
      this.#stop();
      if (!isShown && this.#closer() && this.#panel instanceof Panel) this.#panel.leave();
      return;
    }
    if (this.#following || !this.url || !this.doc || !this.#getToken) return;
    this.#following = new AbortController();
    if (!(this.#panel instanceof Panel) || this.#panel.failure) this.#panel = this.#newPanel();
    if (this.#panel instanceof Panel) void this.#panel.follow(this.#following.signal);
  }

  #stop(): void {
    this.#following?.abort();
    this.#following = undefined;
  }

  #newPanel(): Panel | Error {
    const host: PanelHost = {
      getUsers: () => this.#getUsers,
      getAgents: () => this.#getAgents,
      onChange: this.#schedule,
      onError: (error) => this.#report(error),
      emit: (type, detail) => this.#emit(type, detail),
      focus: (id) => this.#afterDrawing.push(() => this.#focus(id)),
      scrollToChanges: () => this.#afterDrawing.push(() => scrollToFirstChange(this.#root)),
    };
    try {
      const getToken = (doc: string) => (this.#getToken as GetToken)(doc);
      return new Panel(new TokenClient(this.url, this.doc, getToken), host);
    } catch (error) {
      this.#report(error);
      return error as Error;
    }
  }

  #draw(): void {
    const panel = this.#panel;
    const frame: Frame = {
      locale: this.#currentLocale(),
      isReadOnly: this.readOnly,
      close: this.#closer(),
      reload: () => this.reload(),
    };
    const isConfigured = this.url && this.doc && this.#getToken;
    if (panel instanceof Panel) {
      render(this.#root, [panelView(panel, frame)]);
      paint(panel, frame.locale);
    } else {
      const waiting = frame.locale.text(isConfigured ? "loading" : "notConfigured");
      render(this.#root, [messageView(frame, panel?.message ?? waiting)]);
    }
    for (const work of this.#afterDrawing.splice(0)) work();
  }

  #currentLocale(): Locale {
    const lang = this.closest("[lang]")?.getAttribute("lang") ?? document.documentElement.lang;
    if (!this.#locale || this.#locale.lang !== lang)
      this.#locale = { lang, locale: new Locale(lang, this.#strings) };
    return this.#locale.locale;
  }

  #closer(): (() => void) | undefined {
    if (this.popover) return () => this.hidePopover();
    const dialog = this.closest("dialog");
    return dialog ? () => dialog.close() : undefined;
  }

  #onToggle(): void {
    if (this.matches(":popover-open")) this.#afterDrawing.push(() => this.#focus("list"));
    this.#schedule();
  }

  #focus(id: string): void {
    const element = this.#root.querySelector<HTMLElement>(`[data-id="${id}"]`);
    element?.focus();
    if (element instanceof HTMLInputElement) element.select();
  }

  #report(error: unknown): void {
    if (this.#emit("error", { error })) console.error(`[Annals] ${error}`);
  }

  /** Gives false if a listener has called `preventDefault`. */
  #emit(type: string, detail: object): boolean {
    const init = { detail, bubbles: true, composed: true, cancelable: type === "error" };
    return this.dispatchEvent(new CustomEvent(`annals-${type}`, init));
  }
}
