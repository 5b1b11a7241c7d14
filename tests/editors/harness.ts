// What every script here shares. `editor_script` in tests/src runs them.

import { text } from "node:stream/consumers";

/** Reads the test's JSON from stdin, and prints what `script` makes of it. */
export async function answer<Input>(script: (input: Input) => unknown) {
  process.stdout.write(JSON.stringify(await script(JSON.parse(await text(process.stdin)))));
}

/** Draws that are the same for the same seed. */
export function seeded(seed: number) {
  let state = BigInt(seed);
  const below = (bound: number) => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 33n) % bound;
  };
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}

/** As it is after a trip through JSON: with no `undefined`, and with the usual prototypes. */
export const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
