// Figures, their statistics, and the table that shows them.

export interface Figure {
  name: string;
  annals: string;
  /** What Annals is compared with. */
  other: string;
  ratio: number;
  atLeast?: number;
  atMost?: number;
}

export function percentile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)];
}

export const median = (values: ArrayLike<number>) => percentile(values, 0.5);

export const number = (value: number) =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints a Markdown table, and returns whether every target is met. */
export function print(figures: Figure[]): boolean {
  const isMet = ({ ratio, atLeast = 0, atMost = Infinity }: Figure) =>
    ratio >= atLeast && ratio <= atMost;
  console.log("| Measure | Annals | Against | Ratio | Target |\n|---|---|---|---|---|");
  for (const figure of figures) {
    const { name, annals, other, ratio, atLeast, atMost } = figure;
    const target = atLeast ? `≥ ${atLeast}` : atMost ? `≤ ${atMost}` : "";
    const verdict = isMet(figure) ? "" : " **missed**";
    console.log(`| ${name} | ${annals} | ${other} | ${number(ratio)} | ${target}${verdict} |`);
  }
  return figures.every(isMet);
}
