// The token with which a page calls Annals. The application gives it, and another when it ends.

import { AnnalsError, invalid } from "../errors.ts";

type Issued = string | { token: string };

/** Gives a fresh token for the document, or the whole reply of `POST /v1/tokens`. */
export type GetToken = (docId: string) => Issued | Promise<Issued>;

export class Token {
  readonly #get: () => ReturnType<GetToken>;
  #current: Promise<string> | undefined;

  constructor(get: () => ReturnType<GetToken>) {
    this.#get = get;
  }

  /** Sends a request, and once more with a fresh token if Annals no longer takes this one. */
  async use(send: (token: string) => Promise<Response>): Promise<Response> {
    const used = this.#take();
    const response = await send(await used);
    if (response.status !== 401) return response;
    // Requests that are refused together ask for one token between them.
    if (this.#current === used) this.#current = undefined;
    await response.body?.cancel();
    return send(await this.#take());
  }

  #take(): Promise<string> {
    this.#current ??= this.#ask().catch((error) => {
      this.#current = undefined;
      throw error;
    });
    return this.#current;
  }

  async #ask(): Promise<string> {
    let issued: Issued;
    try {
      issued = await this.#get();
    } catch (cause) {
      throw new AnnalsError("unauthenticated", `getToken failed: ${cause}`, { cause });
    }
    const token: unknown = typeof issued === "string" ? issued : issued?.token;
    // A browser hides why Annals refuses anything else, and shows it as a network's failure.
    if (typeof token === "string" && /^annals-token\.[!-~]+\s*$/.test(token)) return token.trim();
    throw invalid("getToken must give a token from POST /v1/tokens, and never an API key");
  }
}
