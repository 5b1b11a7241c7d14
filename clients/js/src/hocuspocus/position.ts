// How far a document has come in its log, and whether its stream of events agrees.

/** How long a stream may stay behind the node's own appends. A live one takes a second at most. */
const LAG_MS = 2000;

export class Position {
  seq = 0;
  /** At `seq`. Only PostgreSQL gives links. */
  link: string | undefined;
  #stream = new AbortController();
  /** The last entry that the stream has delivered. */
  #streamed = 0;
  #timer: NodeJS.Timeout | undefined;

  moveTo(seq: number, link: string | null | undefined): void {
    this.seq = seq;
    this.link = link ?? undefined;
    this.#watchLag();
  }

  /** Notes that a stream starts here. The signal aborts when it must start again. */
  startStream(): AbortSignal {
    this.#stream = new AbortController();
    this.#streamed = this.seq;
    return this.#stream.signal;
  }

  endStream(): void {
    this.#stream.abort();
  }

  /** Notes an entry of the stream, and says whether it can be of the document's history. */
  agreesWith(seq: number, link: string | undefined): boolean {
    this.#streamed = seq;
    return seq !== this.seq || link === this.link;
  }

  // If a failover loses entries before the stream has delivered them, the stream has no cause to
  // end. A new one names the document's own link, which the server checks.
  #watchLag(): void {
    const awaited = this.seq;
    if (this.#timer || this.#streamed >= awaited) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#streamed < awaited) this.endStream();
      else this.#watchLag();
    }, LAG_MS).unref();
  }
}
