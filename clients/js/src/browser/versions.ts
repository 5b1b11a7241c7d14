// A document's versions as a page lists, names and restores them.

import type { Author, TimelineItem, VersionInfo } from "../api/schemas.generated.ts";
import { AnnalsError } from "../errors.ts";
import { listing } from "../http/listing.ts";
import { atHead } from "../log/head.ts";
import type { TokenClient } from "./client.ts";

/** A user, or an agent on a user's behalf. With neither, nobody is known. */
export interface Actor {
  userId?: string | null;
  agent?: string | null;
}

export interface Version {
  seq: number;
  /** The version before it. The oldest that the log gives has none. */
  since?: number;
  /** When its last edit was made, or else when it was named. */
  at?: string;
  authors: Actor[];
  names: string[];
  restoredFrom?: number | null;
  /** The log no longer reaches it, so only its name does. */
  isPruned?: boolean;
}

const fromItem = (item: TimelineItem): Version => ({
  seq: item.toSeq,
  since: item.fromSeq,
  at: item.lastAt,
  authors: item.authors,
  names: item.names,
  restoredFrom: item.restoredFrom,
});

/** Newest first. */
export async function timelinePage(
  client: TokenClient,
  query: { limit: number; cursor?: string },
  signal?: AbortSignal,
): Promise<{ versions: Version[]; next: string | undefined }> {
  const { items, next } = await client.call("timeline", { query, signal });
  return { versions: items.map(fromItem), next: next ?? undefined };
}

export function listNames(client: TokenClient, signal?: AbortSignal): Promise<VersionInfo[]> {
  return listing((query) => client.call("listVersions", { query, signal })).toArray();
}

export function listAuthors(client: TokenClient, signal?: AbortSignal): Promise<Author[]> {
  return listing((query) => client.call("listAuthors", { query, signal })).toArray();
}

/** Newest first. `floor` is the oldest seq that the log gives. */
export function namedVersions(names: VersionInfo[], floor: number): Version[] {
  const versions = new Map<number, Version>();
  for (const { name, seq, createdAt } of names) {
    const [at, isPruned] = [createdAt, seq < floor];
    if (!versions.has(seq)) versions.set(seq, { seq, at, authors: [], names: [], isPruned });
    versions.get(seq)?.names.push(name);
  }
  return [...versions.values()].sort((one, other) => other.seq - one.seq);
}

/**
 * What comes after `last`, the timeline's oldest item: the content from which the log starts, unless
 * that is blank, and the named versions that outlived a prune.
 */
export async function versionsBefore(
  client: TokenClient,
  last: Version | undefined,
  names: VersionInfo[],
  signal?: AbortSignal,
): Promise<Version[]> {
  const { seq, text } = await client.content({ seq: last?.since, signal });
  const named = namedVersions(names, seq).filter((version) => version.seq <= seq);
  const isListed = named[0]?.seq === seq || (last !== undefined && text.trim() === "");
  return isListed ? named : [{ seq, authors: [], names: [] }, ...named];
}

/** How a request says which version it means. */
export const referenceTo = ({ seq, names, isPruned }: Version) =>
  isPruned ? { version: names[0] } : { seq };

/** Gives `version` that name in place of its first, or takes its first name away. */
export async function rename(
  client: TokenClient,
  { seq, names: [old] }: Version,
  name: string | undefined,
): Promise<void> {
  if (name === old) return;
  const names = await listNames(client);
  const holder = (name: string) => names.find((each) => each.name === name)?.seq;
  if (name !== undefined) {
    // Annals would move the name, and the other version would lose it unnoticed.
    if ((holder(name) ?? seq) !== seq)
      throw new AnnalsError("already_exists", `another version is named ${JSON.stringify(name)}`);
    await client.call("saveVersion", { ids: [name], body: { seq } });
  }
  if (old !== undefined && holder(old) === seq) await client.call("deleteVersion", { ids: [old] });
}

/** Resolves with the seq of the restore's entry. */
export async function restore(
  client: TokenClient,
  version: Version,
  head: number,
): Promise<number> {
  const send = (ifHead: number) =>
    client.call("restore", { body: { ...referenceTo(version), ifHead } });
  return (await atHead(head, send)).headSeq;
}
