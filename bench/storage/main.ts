// Runs the measures that the arguments name, or all of them, and prints their table.

import { appends } from "./measures/appends.ts";
import { every } from "./measures/every.ts";
import { fairness } from "./measures/fairness.ts";
import { growth } from "./measures/growth.ts";
import { histories } from "./measures/history.ts";
import { idle } from "./measures/idle.ts";
import { importing } from "./measures/import.ts";
import { long } from "./measures/long.ts";
import { memory } from "./measures/memory.ts";
import { open } from "./measures/open.ts";
import { size } from "./measures/size.ts";
import { small } from "./measures/small.ts";
import { steady } from "./measures/steady.ts";
import { tenants } from "./measures/tenants.ts";
import { transactions } from "./measures/transactions.ts";
import { versions } from "./measures/versions.ts";
import { type Figure, print } from "./report.ts";

const measures: Record<string, () => Promise<Figure[]>> = {
  size,
  long,
  history: histories,
  every,
  open,
  transactions,
  appends,
  tenants,
  idle,
  versions,
  import: importing,
  small,
  growth,
  memory,
  steady,
  fairness,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(measures);
const unknown = names.find((name) => !Object.hasOwn(measures, name));
if (unknown) {
  console.error(
    `There is no measure "${unknown}". Choose from: ${Object.keys(measures).join(", ")}`,
  );
  process.exit(2);
}
const figures: Figure[] = [];
for (const name of names) {
  console.error(`Measuring ${name}`);
  figures.push(...(await measures[name]()));
}
process.exitCode = print(figures) ? 0 : 1;
