// Who an edit is due to, as its connection's context says.

export interface Author {
  clientId: string;
  userId?: string;
  agent?: string;
}

type Id = string | number | null | undefined;

export interface AuthorOptions<Context> {
  /** Who edits, given what `onAuthenticate` returned. By default `context.userId`, or else `context.user.id`. */
  userId?(context: Context): Id;
  /** The program that edits on that user's behalf. By default `context.agent`. */
  agent?(context: Context): Id;
  /** Names an agent's run that spans connections. By default `context.runId`, or else each connection is a run. */
  runId?(context: Context): Id;
}

const text = (id: unknown) =>
  id === undefined || id === null || id === "" ? undefined : String(id);

/** An application may keep anything under these names, such as an HTTP agent. */
const ifId = (value: unknown) =>
  typeof value === "string" || typeof value === "number" ? value : undefined;

/** `clientId` is that of a person's edits, and `run` that of an agent's. */
export function authorOf<Context>(
  options: AuthorOptions<Context>,
  context: Context,
  clientId: string,
  run = clientId,
): Author {
  const own = Object(context);
  const userId = text(options.userId ? options.userId(context) : (own.userId ?? own.user?.id));
  const agent = text(options.agent ? options.agent(context) : ifId(own.agent));
  if (agent === undefined) return { clientId, userId };
  const runId = text(options.runId ? options.runId(context) : ifId(own.runId));
  return { clientId: runId ?? run, userId, agent };
}
