// Applying steps to a document, and finding steps between two.

import { Fragment, type Node, Slice } from "prosemirror-model";
import { Step } from "prosemirror-transform";

/** Throws if a step is malformed or does not fit. The steps come back with only their own members. */
export function applySteps(doc: Node, json: readonly unknown[]): { doc: Node; steps: unknown[] } {
  let result = doc;
  const steps = json.map((each) => {
    const step = Step.fromJSON(doc.type.schema, each);
    const applied = step.apply(result);
    if (!applied.doc) throw new RangeError(applied.failed ?? "the step failed");
    result = applied.doc;
    return step.toJSON();
  });
  return { doc: result, steps };
}

/** How many children the two have in common at their start, and then at their end. */
function commonEnds(one: Node, other: Node): [number, number] {
  const most = Math.min(one.childCount, other.childCount);
  const fromEnd = (node: Node, at: number) => node.child(node.childCount - 1 - at);
  let [start, end] = [0, 0];
  while (start < most && one.child(start).eq(other.child(start))) start++;
  while (start + end < most && fromEnd(one, end).eq(fromEnd(other, end))) end++;
  return [start, end];
}

const childrenBetween = (node: Node, [start, end]: [number, number]) =>
  Array.from({ length: node.childCount - start - end }, (_, at) => node.child(start + at));

/** Throws if what is new in `after` breaks the schema. A step checks only the nodes that it cuts. */
export function checkChanged(before: Node, after: Node): void {
  const ends = commonEnds(before, after);
  const [removed, added] = [childrenBetween(before, ends), childrenBetween(after, ends)];
  if (!after.type.validContent(after.content))
    throw new RangeError(`Invalid content for node ${after.type.name}`);
  if (removed.length === 1 && added.length === 1 && removed[0].sameMarkup(added[0]))
    checkChanged(removed[0], added[0]);
  else for (const node of added) node.check();
}

/** Steps that replace the top-level nodes that differ, whole. */
export function stepsBetween(before: Node, after: Node): unknown[] {
  const ends = commonEnds(before, after);
  let from = 0;
  for (let at = 0; at < ends[0]; at++) from += before.child(at).nodeSize;
  const to = childrenBetween(before, ends).reduce((at, node) => at + node.nodeSize, from);
  const slice = new Slice(Fragment.from(childrenBetween(after, ends)), 0, 0);
  const steps: unknown[] = [{ stepType: "replace", from, to, slice: slice.toJSON() ?? undefined }];
  for (const [attr, value] of Object.entries(after.attrs))
    steps.push({ stepType: "docAttr", attr, value });
  return steps;
}
