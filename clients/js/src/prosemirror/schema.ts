// A schema as the JSON that the `prosemirror` format stores.

import type { MarkSpec, NodeSpec, Schema } from "prosemirror-model";

export interface SpecJson {
  content?: string;
  marks?: string;
  group?: string;
  excludes?: string;
  inline?: true;
  atom?: true;
  attrs?: Record<string, { default?: unknown }>;
}

export interface SchemaJson {
  topNode?: string;
  nodes: Record<string, SpecJson>;
  marks?: Record<string, SpecJson>;
}

function specJson(spec: NodeSpec | MarkSpec): SpecJson {
  const attrs = Object.entries(spec.attrs ?? {}).map(([name, it]) => [
    name,
    { default: it.default },
  ]);
  const json = {
    content: spec.content || undefined,
    // Here an empty string means none, and no string means the default.
    marks: spec.marks ?? undefined,
    excludes: spec.excludes ?? undefined,
    group: spec.group || undefined,
    inline: spec.inline ? true : undefined,
    atom: spec.atom ? true : undefined,
    attrs: attrs.length > 0 ? Object.fromEntries(attrs) : undefined,
  };
  return JSON.parse(JSON.stringify(json));
}

const specsJson = (specs: [string, NodeSpec | MarkSpec][]) =>
  Object.fromEntries(specs.map(([name, spec]) => [name, specJson(spec)]));

/** What decides a step's result. How nodes are parsed and drawn is left out, so that may change. */
export function schemaJson(schema: Schema): SchemaJson {
  const specsOf = (types: Schema["nodes"] | Schema["marks"]) =>
    specsJson(Object.entries(types).map(([name, type]) => [name, type.spec]));
  const topNode = schema.topNodeType.name;
  return { topNode, nodes: specsOf(schema.nodes), marks: specsOf(schema.marks) };
}

/** The first way in which steps could have other results. `stored` may have a spec's other fields. */
export function differenceOf(stored: SchemaJson, own: SchemaJson): string | undefined {
  if ((stored.topNode ?? "doc") !== own.topNode) return "the top node";
  for (const kind of ["nodes", "marks"] as const) {
    const [theirs, ours] = [specsJson(Object.entries(stored[kind] ?? {})), own[kind] ?? {}];
    const differs = (name: string) => JSON.stringify(theirs[name]) !== JSON.stringify(ours[name]);
    const name = Object.keys({ ...theirs, ...ours }).find(differs);
    if (name !== undefined) return `the ${kind === "nodes" ? "node" : "mark"} ${name}`;
    if (JSON.stringify(theirs) !== JSON.stringify(ours)) return `the order of the ${kind}`;
  }
}

interface NodeJson {
  type: string;
  attrs?: Record<string, unknown>;
  marks?: NodeJson[];
  content?: NodeJson[];
}

/** An attribute that has a value of its own in `doc`, and that `next` would drop. */
export function droppedAttribute(
  doc: unknown,
  present: SchemaJson,
  next: SchemaJson,
  kind: "nodes" | "marks" = "nodes",
): string | undefined {
  const { type, attrs = {}, marks = [], content = [] } = doc as NodeJson;
  for (const [name, value] of Object.entries(attrs)) {
    if (Object.hasOwn(next[kind]?.[type]?.attrs ?? {}, name)) continue;
    const usual = present[kind]?.[type]?.attrs?.[name]?.default ?? null;
    if (JSON.stringify(value) !== JSON.stringify(usual)) return `${type}.${name}`;
  }
  for (const [parts, partKind] of [
    [marks, "marks"],
    [content, "nodes"],
  ] as const) {
    for (const part of parts) {
      const dropped = droppedAttribute(part, present, next, partKind);
      if (dropped) return dropped;
    }
  }
}
