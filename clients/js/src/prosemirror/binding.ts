// ProseMirror's documents and steps as the `prosemirror` format.

import type { Node, Schema } from "prosemirror-model";
import type { Binding } from "../authority/binding.ts";
import { CollabError } from "../authority/protocol.ts";
import { differenceOf, type SchemaJson, schemaJson } from "./schema.ts";
import { applySteps, checkChanged, stepsBetween } from "./steps.ts";

export interface Steps {
  /** Each is `step.toJSON()`. */
  steps: unknown[];
  /** From the authority: the document has moved to another schema with this update. */
  schemaChanged?: true;
}

export interface Snapshot {
  schema: SchemaJson;
  doc: unknown;
}

/** `node` is of the authority's schema, whatever the stored one is. */
export interface Document {
  readonly node: Node;
  /** How the stored schema differs from the authority's. */
  readonly difference: string | undefined;
}

/** A node, or its JSON. */
export type Content = Node | object | null | undefined;

export type Seed = (id: string) => Content | Promise<Content>;

function checkSchema(difference: string | undefined): void {
  if (difference === undefined) return;
  const message = `the document's schema differs from this server's in ${difference}`;
  throw new CollabError("schema_mismatch", `${message}; if this one is later, call moveToSchema`);
}

export function binding(schema: Schema, seed: Seed | undefined): Binding<Document, Steps> {
  const own = schemaJson(schema);
  return {
    format: "prosemirror",

    async firstSnapshot(id): Promise<Snapshot> {
      const content = (await seed?.(id)) ?? schema.topNodeType.createAndFill();
      // By way of JSON, since the node may be of another instance of the schema.
      const node = schema.nodeFromJSON(JSON.parse(JSON.stringify(content)));
      if (node.type !== schema.topNodeType)
        throw new RangeError(`seed must give a ${own.topNode} node, not a ${node.type.name}`);
      node.check();
      return { schema: own, doc: node.toJSON() };
    },

    fromSnapshot(snapshot) {
      const stored = snapshot as Snapshot;
      const difference = differenceOf(stored.schema, own);
      try {
        return { node: schema.nodeFromJSON(stored.doc), difference };
      } catch (cause) {
        checkSchema(difference);
        const message = `the stored document breaks its schema: ${(cause as Error).message}`;
        throw new CollabError("invalid_snapshot", message, { cause });
      }
    },

    toJSON: ({ node }) => node.toJSON(),

    checkHead: ({ difference }) => checkSchema(difference),

    toPatches({ node, difference }, sent) {
      if (!Array.isArray(sent.steps) || sent.steps.length === 0)
        throw new RangeError("steps must be an array of one step or more");
      const { doc, steps } = applySteps(node, sent.steps);
      checkChanged(node, doc);
      return { doc: { node: doc, difference }, patches: steps };
    },

    async fromPatches(before, patches, stored) {
      const moved = (patches as Partial<Snapshot>[]).findLast((step) => step.schema)?.schema;
      const notice = moved && { schemaChanged: true as const };
      try {
        const { doc: node, steps } = applySteps(before.node, patches);
        const difference = moved ? differenceOf(moved, own) : before.difference;
        return { doc: { node, difference }, change: { steps, ...notice } };
      } catch {
        // Annals does not check the order and number of a node's children. So between two steps of
        // a restore or a revert, the document may be one that ProseMirror refuses.
        const doc = await stored();
        return { doc, change: { steps: stepsBetween(before.node, doc.node), ...notice } };
      }
    },
  };
}
