// What the panel shows of one document, and what its user can do with it.

import type { TokenClient } from "../browser/client.ts";
import { type Actor, rename, restore, type Version } from "../browser/versions.ts";
import { AnnalsError, DocNotFoundError } from "../errors.ts";
import { follow } from "./live.ts";
import { keyOf, People, type PeopleSource } from "./people.ts";
import { loadVersion, type Mode, Preview } from "./preview.ts";
import { type Plan, planRevert, type Run, revert, runsIn } from "./runs.ts";
import type { Strings } from "./strings.ts";
import { Timeline } from "./timeline.ts";

export interface PanelHost extends PeopleSource {
  /** After the next drawing, focuses the first element with that `data-id`, if it is visible. */
  focus(id: string): void;
  /** After the next drawing, scrolls to the preview's first change. */
  scrollToChanges(): void;
  emit(type: "restore" | "revert", detail: object): void;
}

/** A change that the user has begun, and has yet to confirm. */
export interface Task {
  kind: "name" | "restore" | "revert";
  /** It stays in view, whatever others edit meanwhile. */
  version: Version;
  isBusy?: boolean;
  error?: unknown;
  /** For a revert: the agent, its runs, the chosen one's index, and what reverting that would do. */
  agent?: string;
  runs?: Run[];
  choice?: number;
  plan?: Plan;
}

/** Loading again mends these. */
const OUT_OF_STEP = ["seq_conflict", "history_diverged", "history_pruned"];
const WITHOUT_BLAME = ["not_replayable", "too_large"];

export class Panel {
  readonly timeline: Timeline;
  readonly people: People;
  readonly preview: Preview;
  connection: "opening" | "live" | "offline" = "opening";
  /** Why nothing can be shown. */
  failure: unknown;
  mode: Mode = "changes";
  /** Only their versions are listed, and only their text is marked. */
  author: Actor | undefined;
  isNamedOnly = false;
  /** A narrow panel shows one of the two. */
  page: "list" | "version" = "list";
  task: Task | undefined;
  /** What the last task did. */
  notice: keyof Strings | undefined;
  paging: { isBusy?: boolean; error?: unknown } = {};
  readonly #client: TokenClient;
  readonly #host: PanelHost;
  /** Without it, the newest that is listed is selected. */
  #selected: number | undefined;
  #hasBlame = true;

  constructor(client: TokenClient, host: PanelHost) {
    this.#client = client;
    this.#host = host;
    this.timeline = new Timeline(client);
    this.people = new People(host);
    this.preview = new Preview((wasAwaited, error) => {
      if (error) host.onError(error);
      if (wasAwaited) host.scrollToChanges();
      host.onChange();
    });
  }

  get isLoaded(): boolean {
    return this.timeline.versions.length > 0;
  }

  get listed(): Version[] {
    if (!this.isLoaded) return [];
    if (this.isNamedOnly) return this.timeline.named;
    const key = this.author && keyOf(this.author);
    const isTheirs = ({ authors }: Version) => authors.some((each) => keyOf(each) === key);
    return key ? this.timeline.versions.filter(isTheirs) : this.timeline.versions;
  }

  /** Whether older versions than those loaded could be listed. */
  get hasOlder(): boolean {
    const { hasMore, versions, authors } = this.timeline;
    if (!hasMore || this.isNamedOnly) return false;
    const key = this.author && keyOf(this.author);
    const loadedFrom = versions.at(-1)?.since ?? 0;
    return !key || authors.some((each) => keyOf(each) === key && each.firstSeq <= loadedFrom);
  }

  /** A version that has merged into the next, as when it lost its name, gives way to that. */
  get version(): Version | undefined {
    const { listed } = this;
    const selected = listed.findLast(({ seq }) => seq >= (this.#selected ?? Infinity));
    return this.task?.version ?? selected ?? listed[0];
  }

  /** Loads the history, and keeps up with it until `signal` is aborted. */
  follow(signal: AbortSignal): Promise<void> {
    const follower = {
      load: async (signal: AbortSignal) => {
        await this.timeline.reload(signal);
        this.people.replace(this.timeline.authors);
        this.failure = undefined;
        // An erasure or a failover may have changed what a version holds.
        if (!this.task) this.preview.forget();
        this.#changed(false);
        return this.timeline.head;
      },
      update: async (signal: AbortSignal) => {
        await this.timeline.update(signal);
        this.#changed(false);
        await this.preview.loaded;
      },
      measure: (signal: AbortSignal) => this.#measure(signal),
      onOpen: () => {
        this.connection = "live";
        this.#host.onChange();
      },
      onFailure: (error: unknown) => this.#onFailure(error),
    };
    return follow(this.#client, follower, signal);
  }

  select({ seq }: Version): void {
    if (this.task?.isBusy) return;
    this.#selected = seq === this.timeline.head ? undefined : seq;
    this.task = this.notice = undefined;
    this.#changed();
  }

  turnTo(page: Panel["page"], focus: string): void {
    this.page = page;
    this.#host.focus(focus);
    // What is hidden cannot be scrolled, so this may not have happened yet.
    if (page === "version") this.#host.scrollToChanges();
    this.#host.onChange();
  }

  setMode(mode: Mode): void {
    this.mode = mode;
    this.#changed();
  }

  /** The two filters exclude each other. */
  filter(author: Actor | undefined, isNamedOnly = false): void {
    if (this.task?.isBusy) return;
    [this.author, this.isNamedOnly] = [author, isNamedOnly];
    this.#selected = this.task = this.notice = undefined;
    this.#host.scrollToChanges();
    this.#changed();
    if (this.listed.length === 0) void this.loadOlder();
  }

  /** Loads pages until another version is listed. */
  async loadOlder(): Promise<void> {
    if (this.paging.isBusy) return;
    this.paging = { isBusy: true };
    this.#host.onChange();
    try {
      const count = this.listed.length;
      while (this.hasOlder && this.listed.length === count) await this.timeline.loadMore();
      this.paging = {};
    } catch (error) {
      this.paging = { error };
      this.#host.onError(error);
    }
    this.#changed();
  }

  reloadPreview(): void {
    this.preview.forget();
    this.#changed();
  }

  begin(task: Task): void {
    [this.task, this.notice] = [task, undefined];
    this.#host.focus(task.kind === "name" ? "name-field" : "cancel");
    this.#changed();
  }

  cancel(): void {
    if (!this.task || this.task.isBusy) return;
    this.#host.focus(this.task.kind);
    this.task = undefined;
    this.#changed();
  }

  /** The panel was closed. It opens again on the current version. */
  leave(): void {
    if (this.task?.isBusy) return;
    [this.task, this.notice, this.page] = [undefined, undefined, "list"];
    this.#selectCurrent();
    this.preview.forget();
    this.preview.content = undefined;
  }

  chooseRun(task: Task, choice: number): void {
    [task.choice, task.plan] = [choice, undefined];
    this.#changed();
  }

  /** Without `name`, it takes the version's name away. */
  name(task: Task, name: string | undefined): Promise<void> {
    return this.#perform(task, name === undefined ? "unnamed" : "named", async () => {
      await rename(this.#client, task.version, name);
      this.#selected = task.version.seq;
    });
  }

  restore(task: Task): Promise<void> {
    return this.#perform(task, "restored", async () => {
      const headSeq = await restore(this.#client, task.version, this.timeline.head);
      this.#host.emit("restore", { seq: task.version.seq, headSeq });
      this.#selectCurrent();
    });
  }

  async revert(task: Task): Promise<void> {
    const { plan } = task;
    if (!plan || plan.isEmpty) return;
    await this.#perform(task, "reverted", async () => {
      const headSeq = await revert(this.#client, plan);
      this.#host.emit("revert", { agent: task.agent, clientId: plan.of.clientId, headSeq });
      this.#selectCurrent();
    });
  }

  #selectCurrent(): void {
    [this.#selected, this.author, this.isNamedOnly] = [undefined, undefined, false];
  }

  async #perform(task: Task, notice: keyof Strings, work: () => Promise<void>): Promise<void> {
    if (task.isBusy) return;
    [task.isBusy, task.error] = [true, undefined];
    this.#host.onChange();
    try {
      await work();
      // The change is made, even if the list cannot show it yet.
      await this.timeline.reload().catch(this.#host.onError);
      [this.task, this.notice] = [undefined, notice];
      this.#host.focus("name");
    } catch (error) {
      [task.isBusy, task.error] = [false, error];
      this.#host.onError(error);
    }
    this.#changed();
  }

  async #measure(signal: AbortSignal): Promise<void> {
    if (!this.#hasBlame) return;
    try {
      this.people.measure((await this.#client.call("blame", { signal })).spans);
      this.#changed(false);
    } catch (error) {
      if (signal.aborted) return;
      // All else works without shares.
      this.#hasBlame = !(error instanceof AnnalsError && WITHOUT_BLAME.includes(error.code));
      if (this.#hasBlame) this.#host.onError(error);
    }
  }

  #onFailure(error: unknown): boolean {
    const isYetToCome = error instanceof DocNotFoundError && !error.erased && !this.isLoaded;
    const mayPass =
      error instanceof AnnalsError &&
      (error.transient || isYetToCome || OUT_OF_STEP.includes(error.code));
    this.connection = "offline";
    if (!mayPass || !this.isLoaded) this.failure = error;
    this.#host.onError(error);
    this.#host.onChange();
    return mayPass;
  }

  /** `isAwaited`: the user has asked for whatever this makes the preview show. */
  #changed(isAwaited = true): void {
    this.people.add(this.timeline.versions.toReversed().flatMap(({ authors }) => authors));
    // A filter would outlast the button that ends it.
    const key = this.author && keyOf(this.author);
    if (key && !this.people.all.some((each) => keyOf(each) === key)) this.author = undefined;
    const { task, version, mode } = this;
    if (task?.kind === "revert") {
      const load = (signal: AbortSignal) => this.#planRevert(task, signal);
      this.preview.show(`revert ${task.choice} ${task.agent}`, load, isAwaited);
    } else if (version) {
      const load = (signal: AbortSignal) => loadVersion(this.#client, version, mode, signal);
      this.preview.show(`${mode} ${version.since} ${version.seq}`, load, isAwaited);
    }
    this.#host.onChange();
  }

  async #planRevert(task: Task, signal: AbortSignal): Promise<HTMLElement> {
    task.runs ??= await runsIn(this.#client, task.version, task.agent ?? "", signal);
    const run = task.runs[task.choice ?? 0];
    if (!run) throw new AnnalsError("not_found", "the log no longer has the agent's entries");
    const [plan, content] = await planRevert(this.#client, run, signal);
    signal.throwIfAborted();
    task.plan = plan;
    return content;
  }
}
