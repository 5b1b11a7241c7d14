// The versions that were read last, so that an operation costs no read of the whole document.

import type { Version } from "./replay.ts";

/** About what a version takes besides its data, whose metadata may have 4 kB. */
const OVERHEAD = 4096;

const lengthOf = ({ json }: Version) => OVERHEAD + (json?.length ?? 0);

export class VersionCache {
  readonly #capacity: number;
  /** The least recently stored comes first. */
  readonly #versions = new Map<string, Version>();
  #length = 0;

  /** `capacity` is in UTF-16 units of JSON. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(id: string): Version | undefined {
    return this.#versions.get(id);
  }

  set(id: string, version: Version | undefined): void {
    this.#delete(id);
    if (!version || lengthOf(version) > this.#capacity) return;
    this.#versions.set(id, version);
    this.#length += lengthOf(version);
    for (const oldest of this.#versions.keys()) {
      if (this.#length <= this.#capacity) break;
      this.#delete(oldest);
    }
  }

  #delete(id: string): void {
    const version = this.#versions.get(id);
    if (version) this.#length -= lengthOf(version);
    this.#versions.delete(id);
  }
}
