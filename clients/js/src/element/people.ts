// The document's authors: their names, their colours and their shares of its text.

import type { Span } from "../api/schemas.generated.ts";
import type { Actor } from "../browser/versions.ts";
import type { GetProfiles, Profile } from "./profile.ts";

export interface PeopleSource {
  getUsers(): GetProfiles | undefined;
  getAgents(): GetProfiles | undefined;
  onChange(): void;
  onError(error: unknown): void;
}

/** An agent is one author, whoever it works for. */
export const keyOf = ({ userId, agent }: Actor) =>
  agent ? `agent ${agent}` : userId ? `user ${userId}` : "unknown";

/** The dashboard's, in its order. */
const HUES = [255, 55, 150, 345, 100, 300, 205, 20];

function colourAt(index: number): string {
  // Each round through the hues turns them a little.
  const hue = HUES[index % HUES.length] + Math.floor(index / HUES.length) * 22;
  const own = `light-dark(oklch(0.58 0.16 ${hue}), oklch(0.76 0.13 ${hue}))`;
  return `var(--annals-author-${index + 1}, ${own})`;
}

/** Asks the application about each id once, and about many at a time. */
class Directory {
  readonly #source: PeopleSource;
  readonly #getter: "getUsers" | "getAgents";
  readonly #profiles = new Map<string, Profile>();
  #wanted: string[] = [];

  constructor(source: PeopleSource, getter: "getUsers" | "getAgents") {
    this.#source = source;
    this.#getter = getter;
  }

  get(id: string): { name: string; color?: string } {
    const ask = this.#source[this.#getter]();
    if (ask && !this.#profiles.has(id)) {
      this.#profiles.set(id, "…");
      if (this.#wanted.push(id) === 1) queueMicrotask(() => this.#ask(ask));
    }
    const profile = this.#profiles.get(id);
    const { name, color } = typeof profile === "string" ? { name: profile } : Object(profile);
    return { name: String(name || id), color };
  }

  async #ask(ask: GetProfiles): Promise<void> {
    const ids = this.#wanted.splice(0);
    let profiles: Profile[] = [];
    try {
      const answer = await ask([...ids]);
      if (!Array.isArray(answer) || answer.length !== ids.length)
        throw new TypeError(`${this.#getter} must give an array with an item for each id`);
      profiles = answer;
    } catch (error) {
      this.#source.onError(error);
    }
    for (const [at, id] of ids.entries()) this.#profiles.set(id, profiles[at]);
    this.#source.onChange();
  }
}

export class People {
  readonly users: Directory;
  readonly agents: Directory;
  /** By their keys, in the order of their first edits. So nobody's colour changes. */
  readonly #authors = new Map<string, { actor: Actor; index: number }>();
  #shares: Map<string, number> | undefined;

  constructor(source: PeopleSource) {
    this.users = new Directory(source, "getUsers");
    this.agents = new Directory(source, "getAgents");
  }

  /** Agents first, and last those who are not known, if they have any text. */
  get all(): Actor[] {
    const known = [...this.#authors.values()].map(({ actor }) => actor);
    known.sort((one, other) => Number(!one.agent) - Number(!other.agent));
    return this.shareOf({}) ? [...known, {}] : known;
  }

  /** Forgets those whom an erasure or a prune has taken out of the log. */
  replace(actors: Actor[]): void {
    this.#authors.clear();
    this.add(actors);
  }

  add(actors: Actor[]): void {
    for (const { userId, agent } of actors) {
      const actor = agent ? { agent } : { userId };
      if ((agent || userId) && !this.#authors.has(keyOf(actor)))
        this.#authors.set(keyOf(actor), { actor, index: this.#authors.size });
    }
  }

  nameOf(actor: Actor): string | undefined {
    return this.#profile(actor)?.name;
  }

  colourOf(actor: Actor): string {
    const color = this.#profile(actor)?.color;
    if (color && CSS.supports("color", color)) return color;
    const index = this.#authors.get(keyOf(actor))?.index;
    return index === undefined ? "var(--muted)" : colourAt(index);
  }

  /** From 0 to 1. It is not known before `measure`. */
  shareOf(actor: Actor): number | undefined {
    return this.#shares && (this.#shares.get(keyOf(actor)) ?? 0);
  }

  /** Counts characters but for line feeds, or else a JSON document's values. */
  measure(spans: Span[]): void {
    const size = ({ text }: Span) => text?.replaceAll("\n", "").length ?? 1;
    const total = spans.reduce((sum, span) => sum + size(span), 0) || 1;
    this.#shares = new Map();
    for (const span of spans)
      this.#shares.set(keyOf(span), (this.shareOf(span) ?? 0) + size(span) / total);
    this.add(spans);
  }

  #profile({ userId, agent }: Actor) {
    return agent ? this.agents.get(agent) : userId ? this.users.get(userId) : undefined;
  }
}
