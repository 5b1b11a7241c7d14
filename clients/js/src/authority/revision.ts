// A place in one history of one document, and the text by which editors name it.

import { CollabError } from "./protocol.ts";

export interface Revision {
  readonly uid: string;
  readonly seq: number;
  /** At `seq`. Only PostgreSQL gives links. */
  readonly link?: string | null;
}

export const revisionText = ({ uid, seq, link }: Revision) => `${uid}.${seq}.${link ?? ""}`;

export const isSame = (one: Revision, other: Revision) => revisionText(one) === revisionText(other);

export function parseRevision(text: unknown): Revision {
  const parts = typeof text === "string" && /^([\w-]{1,64})\.(\d{1,15})\.(\w{0,128})$/.exec(text);
  if (!parts) throw new CollabError("invalid_request", "revision must come from a load or a pull");
  return { uid: parts[1], seq: Number(parts[2]), link: parts[3] || undefined };
}
