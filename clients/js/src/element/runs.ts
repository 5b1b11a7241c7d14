// The runs of an agent that made part of a version, and undoing one of them.

import type { EntryFilter } from "../api/schemas.generated.ts";
import type { TokenClient } from "../browser/client.ts";
import { type Actor, listAuthors, type Version } from "../browser/versions.ts";
import { atHead } from "../log/head.ts";
import { withChanges } from "./marking.ts";
import { fromHtml } from "./markup.ts";

export interface Run extends Actor {
  /** When its first edit in the version was made. */
  at: string;
  /** All of its entries, also those in other versions. */
  of: EntryFilter;
}

/** What a revert would do to the version `head`. */
export interface Plan {
  of: EntryFilter;
  head: number;
  isEmpty: boolean;
  changesText: boolean;
}

/** Newest first. Only entries name their runs, so this reads those that may be the agent's. */
export async function runsIn(
  client: TokenClient,
  { since = 0, seq }: Version,
  agent: string,
  signal: AbortSignal,
): Promise<Run[]> {
  const rows = (await listAuthors(client, signal)).filter((row) => row.agent === agent);
  const from = Math.min(...rows.map(({ firstSeq }) => firstSeq - 1));
  const last = Math.min(seq, Math.max(...rows.map(({ lastSeq }) => lastSeq)));
  const after = Math.max(since, from);
  if (after >= last) return [];
  const runs = new Map<string, Run>();
  for await (const entry of client.entries(after, signal)) {
    const { clientId, userId, createdAt } = entry;
    const of = { agent, clientId, userId, from };
    const key = JSON.stringify(of);
    if (entry.agent === agent && !runs.has(key))
      runs.set(key, { agent, userId, at: createdAt, of });
    if (entry.seq >= last) break;
  }
  return [...runs.values()].reverse();
}

/** A dry run, and the present version with its outcome marked. */
export async function planRevert(
  client: TokenClient,
  { of }: Run,
  signal: AbortSignal,
): Promise<[Plan, HTMLElement]> {
  const { headSeq, changes, properties } = await client.call("revert", {
    body: { of, dryRun: true },
    signal,
  });
  const { text } = await client.content({ as: "html", seq: headSeq, signal });
  const changesText = changes.some(({ op }) => op !== "keep");
  // A run that is still going on loses only what its user has been shown.
  const plan = {
    of: { ...of, to: headSeq },
    head: headSeq,
    isEmpty: changes.length + properties.length === 0,
    changesText,
  };
  const content = withChanges(fromHtml(text), changes);
  content.className = "outcome";
  return [plan, content];
}

/** Resolves with the head after it. */
export async function revert(client: TokenClient, { of, head }: Plan): Promise<number> {
  return (await atHead(head, (ifHead) => client.call("revert", { body: { of, ifHead } }))).headSeq;
}
