// Why an editor is turned away.

import { AnnalsError } from "../index.ts";

/** Hocuspocus passes `reason` on to the provider. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** One of the API's error codes, or `erased`, `wrong_format`, `seed_failed`, `key_failed` or `backlog_full`. */
  readonly reason: string;

  constructor(reason: string, message: string, cause?: unknown) {
    super(message, { cause });
    this.reason = reason;
  }

  /** An editor that hears such a reason must drop its `Y.Doc`. */
  get blamesTheEdit(): boolean {
    return ["invalid_patch", "invalid_request", "too_large"].includes(this.reason);
  }
}

export function erased(name: string): Refusal {
  return new Refusal("erased", `The document ${JSON.stringify(name)} was erased`);
}

export function asRefusal(error: unknown): Refusal | undefined {
  if (error instanceof AnnalsError) return new Refusal(error.code, error.message, error);
  return error instanceof Refusal ? error : undefined;
}

/** Runs what decodes an editor's bytes, and blames those if it throws. */
export function reading<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw new Refusal("invalid_patch", `An editor sent what Yjs cannot read: ${error}`, error);
  }
}
