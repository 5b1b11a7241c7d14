// What a test can do with any of the real editors.

/** Where a command gets what a user would choose. */
export interface Choices {
  below(bound: number): number;
  /** A word in the user's own letters. */
  word(): string;
}

/** When a call returns, the editor's `Peer` has its changes. */
export interface Editor {
  /** A line feed between blocks and for a hard break, a mention as its label, no images or rules. */
  text(): string;
  /** For an editor that repairs what it reads: the `text()` of the `Y.Doc` without those repairs. */
  storedText?(): string;
  /** The document as the editor would save it. */
  json(): unknown;
  /** Where applications save something else than `json()`, as they do BlockNote's blocks. */
  saved?(): unknown;
  /** The element that the editor draws. */
  html?(): string;
  /** Selects by offsets in `text()`. An offset inside a mention is the place before it. */
  select(from: number, to?: number): void;
  /** Replaces the selection, in one update. */
  type(text: string): void;
  backspace(): void;
  enter(): void;
  /** Removes the selection, and gives what pastes it at a later selection. */
  cut(): () => void;
  /** Drags the selection to an offset outside it. */
  drag(to: number): void;
  undo(): void;
  redo(): void;
  /** Ends the run of changes that one undo takes back, as a pause does. */
  pause(): void;
  /** What the editor's toolbar does to the selection. All editors of rich text have `bold`, `link` and `unlink`. */
  commands: Record<string, (choices: Choices) => unknown>;
  close(): void;
}

/** A stretch of plain text, and the editor's own position for each offset in it. */
export interface Piece<Position> {
  text: string;
  /** Absent on the line feed between two blocks. */
  at?: (offset: number) => Position;
}

export const textOf = (pieces: Piece<unknown>[]) => pieces.map(({ text }) => text).join("");

/** The first position at `offset`, or the last of all where the text is shorter. */
export function locate<Position>(pieces: Piece<Position>[], offset: number): Position | undefined {
  let last: Position | undefined;
  for (const { text, at } of pieces) {
    if (at && offset <= text.length) return at(Math.max(offset, 0));
    last = at ? at(text.length) : last;
    offset -= text.length;
  }
  return last;
}

export const address = ({ below }: Choices) => `https://example.com/${below(1000)}`;
