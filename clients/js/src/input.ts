// What is refused before a request, since it would reach the server as something else.

import { invalid } from "./errors.ts";

const MAX_ID_BYTES = 512;

function faultOf(id: unknown): string | undefined {
  if (typeof id !== "string") return `must be a string, not ${id === null ? "null" : typeof id}`;
  if (id === "") return "must not be empty";
  // A proxy would resolve the path of the comment `..` to that of its document.
  if (id === "." || id === "..") return `must not be "${id}"`;
  if (!id.isWellFormed()) return "must not hold half of a surrogate pair";
  if (/\p{Cc}/u.test(id)) return "must not hold control characters";
  if (id.length * 3 > MAX_ID_BYTES && new TextEncoder().encode(id).length > MAX_ID_BYTES) {
    return `must be at most ${MAX_ID_BYTES} bytes of UTF-8`;
  }
}

export function checkId(name: string, id: unknown): asserts id is string {
  const fault = faultOf(id);
  if (fault) throw invalid(`${name} ${fault}`);
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (cause) {
    throw invalid(`the payload cannot be written as JSON: ${(cause as Error).message}`, cause);
  }
}

/** Fills each `{name}` of `template` with the next of `ids`, and adds what is set in `query`. */
export function target(template: string, ids: readonly unknown[] = [], query: object = {}): string {
  let next = 0;
  const path = template.replace(/\{(\w+)\}/g, (_, name) => {
    const id = name === "seq" ? String(ids[next++]) : ids[next++];
    checkId(name, id);
    return encodeURIComponent(id);
  });
  const pairs = [];
  for (const [name, value] of Object.entries(query)) {
    if (value === undefined || value === null) continue;
    const text = String(value instanceof Date ? value.getTime() : value);
    if (!text.isWellFormed()) throw invalid(`${name} must not hold half of a surrogate pair`);
    pairs.push(`${encodeURIComponent(name)}=${encodeURIComponent(text)}`);
  }
  return pairs.length === 0 ? path : `${path}?${pairs.join("&")}`;
}
