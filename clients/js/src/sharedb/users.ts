// Keeps users' ids out of an entry's `meta`, where an erasure would not find them.
//
// Each id gives way to a reference to an entry whose `userId` it is.

export interface UserReference {
  path: string[];
  /** Absent for the entry that has the reference. */
  seq?: number;
  isNumber?: true;
}

/** ShareDB's own values, which equal an id only by chance. */
const NOT_USERS = new Set(["seq", "v", "ts", "ctime", "mtime", "type"]);

/** Puts null in place of each value that is a key of `users`, whose values are the seqs to refer to. */
export function takeUsers(json: object, users: Map<string, number | undefined>): UserReference[] {
  const references: UserReference[] = [];
  const visit = (parent: Record<string, unknown>, above: string[]) => {
    for (const [key, value] of Object.entries(parent)) {
      const path = [...above, key];
      const isNumber = typeof value === "number" || undefined;
      if (typeof value === "object" && value !== null) {
        visit(value as Record<string, unknown>, path);
      } else if ((isNumber || typeof value === "string") && !NOT_USERS.has(key)) {
        if (!users.has(String(value))) continue;
        references.push({ path, seq: users.get(String(value)), isNumber });
        parent[key] = null;
      }
    }
  };
  visit(json as Record<string, unknown>, []);
  return references;
}

/** Undoes `takeUsers`. The null stays where `userAt` gives nothing. */
export async function putUsers(
  json: object,
  references: readonly UserReference[],
  userAt: (seq: number | undefined) => Promise<string | undefined>,
): Promise<void> {
  for (const { path, seq, isNumber } of references) {
    const own = (parent: unknown, key: string) =>
      Object.hasOwn(Object(parent), key) ? Object(parent)[key] : undefined;
    const parent = path.slice(0, -1).reduce(own, json);
    const key = path[path.length - 1];
    if (own(parent, key) !== null) continue;
    const userId = await userAt(seq);
    if (userId !== undefined) Object(parent)[key] = isNumber ? Number(userId) : userId;
  }
}
