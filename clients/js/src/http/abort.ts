// Waiting on abort signals.

const watchers = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>();

/**
 * Calls `watcher` once `signal` is aborted, and returns what undoes that. A signal gets one
 * listener however many calls share it, since Node warns of more than ten.
 */
export function onAbort(
  signal: AbortSignal | undefined,
  watcher: (reason: unknown) => void,
): () => void {
  if (signal?.aborted) watcher(signal.reason);
  if (!signal || signal.aborted) return () => {};
  const all = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) {
    watchers.set(signal, all);
    signal.addEventListener("abort", () => {
      for (const each of all) each(signal.reason);
    });
  }
  all.add(watcher);
  return () => all.delete(watcher);
}

/** Settles as `work` does, or rejects as soon as `signal` is aborted. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    work.then(resolve, reject).finally(onAbort(signal, reject));
  });
}

/** Waits for `ms`, or rejects as soon as one of `signals` is aborted. */
export async function pause(ms: number, ...signals: (AbortSignal | undefined)[]): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.min(ms, 2 ** 31 - 1));
  });
  let undo: (() => void)[] = [];
  const aborted = new Promise<never>((_, reject) => {
    undo = signals.map((signal) => onAbort(signal, reject));
  });
  try {
    await Promise.race([elapsed, aborted]);
  } finally {
    clearTimeout(timer);
    for (const each of undo) each();
  }
}
