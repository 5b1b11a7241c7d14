// Sets of Yjs ids, kept as runs of each client's clock.

/** From `start` up to, and not including, `end`. */
export type Range = readonly [start: number, end: number];

export class Ranges {
  /** In order, and no two touch. */
  readonly #clients = new Map<number, Range[]>();

  add(client: number, [start, end]: Range): void {
    const ranges = this.#clients.get(client) ?? [];
    this.#clients.set(client, ranges);
    const first = firstReaching(ranges, start);
    let past = first;
    for (let next = ranges[past]; next && next[0] <= end; next = ranges[++past]) {
      start = Math.min(start, next[0]);
      end = Math.max(end, next[1]);
    }
    ranges.splice(first, past - first, [start, end]);
  }

  /** The parts of a range that are not in the set. */
  missing(client: number, [start, end]: Range): Range[] {
    const ranges = this.#clients.get(client) ?? [];
    const gaps: Range[] = [];
    let index = firstReaching(ranges, start);
    for (let next = ranges[index]; next && next[0] < end; next = ranges[++index]) {
      if (start < next[0]) gaps.push([start, next[0]]);
      start = next[1];
    }
    if (start < end) gaps.push([start, end]);
    return gaps;
  }
}

function firstReaching(ranges: Range[], clock: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle] as Range)[1] < clock) low = middle + 1;
    else high = middle;
  }
  return low;
}
