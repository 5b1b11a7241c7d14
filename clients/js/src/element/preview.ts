// The content that the panel shows. What it had stays until the next has loaded.

import type { TokenClient } from "../browser/client.ts";
import { referenceTo, type Version } from "../browser/versions.ts";
import { withBlame } from "./marking.ts";
import { fromHtml } from "./markup.ts";

/** What is marked: what changed in the version, who wrote all of it, or nothing. */
export type Mode = "changes" | "authors" | "clean";

export async function loadVersion(
  client: TokenClient,
  version: Version,
  mode: Mode,
  signal: AbortSignal,
): Promise<HTMLElement> {
  const since = mode === "changes" ? version.since : undefined;
  const hasBlame = mode === "authors" && !version.isPruned;
  const [{ text }, blame] = await Promise.all([
    client.content({ as: "html", ...referenceTo(version), since, signal }),
    hasBlame && client.call("blame", { query: { seq: version.seq }, signal }),
  ]);
  return blame ? withBlame(fromHtml(text), blame.spans) : fromHtml(text);
}

export class Preview {
  content: HTMLElement | undefined;
  error: unknown;
  /** The user waits for other content. They do not when new edits bring it. */
  isAwaited = false;
  /** Resolves when the last load has ended, however it did. */
  loaded = Promise.resolve();
  readonly #onEnd: (wasAwaited: boolean, error?: unknown) => void;
  #key: string | undefined;
  #loading: AbortController | undefined;

  constructor(onEnd: (wasAwaited: boolean, error?: unknown) => void) {
    this.#onEnd = onEnd;
  }

  /** Does nothing if `key` is that of the last call. */
  show(key: string, load: (signal: AbortSignal) => Promise<HTMLElement>, isAwaited: boolean): void {
    if (key === this.#key) return;
    this.forget();
    this.#key = key;
    this.#loading = new AbortController();
    this.isAwaited ||= isAwaited || !this.content;
    const { signal } = this.#loading;
    const end = (content: HTMLElement | undefined, error?: unknown) => {
      if (signal.aborted) return;
      const wasAwaited = this.isAwaited;
      [this.content, this.error, this.isAwaited] = [content, error, false];
      this.#onEnd(wasAwaited, error);
    };
    this.loaded = load(signal).then(end, (error) => end(undefined, error));
  }

  /** Makes the next `show` load, whatever its key. */
  forget(): void {
    this.#loading?.abort();
    [this.#key, this.error] = [undefined, undefined];
  }
}
