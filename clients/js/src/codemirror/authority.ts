// The central authority for @codemirror/collab.

import { ChangeSet, type Text } from "@codemirror/state";
import { Authority, type AuthorityOptions } from "../authority/authority.ts";
import type { Binding } from "../authority/binding.ts";
import { type TextPatch, toChangeSet, toPatches, toText } from "./patches.ts";

export interface Changes {
  /** `ChangeSet.toJSON()`. */
  changes: unknown;
}

type Seed = string | null | undefined;

export interface CodeMirrorAuthorityOptions extends AuthorityOptions {
  /** The first text of a document that Annals has never held. Its line ends become line feeds. */
  seed?(id: string): Seed | Promise<Seed>;
}

/** `ChangeSet.fromJSON` takes any number, and a line that holds a line feed. */
function parseChanges(json: unknown): ChangeSet {
  const changes = ChangeSet.fromJSON(json);
  for (const part of (json as (number | (number | string)[])[]).flat()) {
    if (typeof part === "string" ? part.includes("\n") : !Number.isSafeInteger(part) || part < 0)
      throw new RangeError("changes must be what ChangeSet.toJSON() gives");
  }
  return changes;
}

function binding({ seed }: CodeMirrorAuthorityOptions): Binding<Text, Changes> {
  return {
    format: "text",
    firstSnapshot: async (id) => ((await seed?.(id)) ?? "").replace(/\r\n?/g, "\n"),
    fromSnapshot: (snapshot) => toText(snapshot as string),
    toJSON: (doc) => doc.toJSON(),
    toPatches(doc, sent) {
      const changes = parseChanges(sent.changes);
      return { patches: toPatches(changes, doc), doc: changes.apply(doc) };
    },
    async fromPatches(doc, patches) {
      const changes = toChangeSet(patches as TextPatch[], doc.length);
      return { doc: changes.apply(doc), change: { changes: changes.toJSON() } };
    },
  };
}

export class CodeMirrorAuthority extends Authority<Text, Changes> {
  constructor(options: CodeMirrorAuthorityOptions) {
    super(binding(options), options);
  }
}
