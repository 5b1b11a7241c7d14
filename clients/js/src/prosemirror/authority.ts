// The central authority for prosemirror-collab.

import type { Schema } from "prosemirror-model";
import { Authority, type AuthorityOptions, authorOf, type Sender } from "../authority/authority.ts";
import { hasCode } from "../authority/failures.ts";
import { CollabError } from "../authority/protocol.ts";
import { invalid } from "../errors.ts";
import { binding, type Document, type Seed, type Snapshot, type Steps } from "./binding.ts";
import { differenceOf, droppedAttribute, type SchemaJson, schemaJson } from "./schema.ts";

export interface ProseMirrorAuthorityOptions extends AuthorityOptions {
  /** The editors' schema. Tiptap's `getSchema(extensions)` gives it. */
  schema: Schema;
  /** The first content of a document that Annals has never held. */
  seed?: Seed;
}

/** How often a move is made anew because someone else wrote first. */
const MAX_RACES = 20;

export class ProseMirrorAuthority extends Authority<Document, Steps> {
  readonly #schema: Schema;
  readonly #json: SchemaJson;

  constructor(options: ProseMirrorAuthorityOptions) {
    const { schema, seed } = options;
    if (!schema?.topNodeType) throw invalid("schema must be a ProseMirror Schema");
    super(binding(schema, seed), options);
    this.#schema = schema;
    this.#json = schemaJson(schema);
  }

  /**
   * Moves the document to this authority's schema, with one entry. Gives false if it has that schema
   * already, or does not exist. Rejects with `schema_mismatch` if the content would not survive.
   */
  async moveToSchema(id: string, by: Pick<Sender, "userId" | "agent"> = {}): Promise<boolean> {
    const log = await this.logOf(id);
    const patches = [{ stepType: "replace", from: 0, to: 0, schema: this.#json }];
    for (let races = 0; ; races++) {
      try {
        const { revision, snapshot } = await log.headSnapshot();
        if (!differenceOf((snapshot as Snapshot).schema, this.#json)) return false;
        this.#checkFit(snapshot as Snapshot);
        const { uid, seq, link } = revision;
        const entry = { seq: seq + 1, clientId: "annals-schema", ...authorOf(by), patches };
        await log.annals.append(id, entry, { uid, link, signal: log.signal });
        return true;
      } catch (error) {
        if (hasCode(error, "doc_not_found")) return false;
        if (!hasCode(error, "seq_conflict", "history_diverged") || races === MAX_RACES) throw error;
      }
    }
  }

  #checkFit({ schema, doc }: Snapshot): void {
    try {
      this.#schema.nodeFromJSON(doc).check();
      const dropped = droppedAttribute(doc, schema, this.#json);
      if (dropped) throw new RangeError(`it would lose the attribute ${dropped}`);
    } catch (cause) {
      const message = `the document does not fit this schema: ${(cause as Error).message}`;
      throw new CollabError("schema_mismatch", message, { cause });
    }
  }
}
