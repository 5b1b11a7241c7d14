// A real provider with a text in it.

import { HocuspocusProvider, HocuspocusProviderWebsocket } from "@hocuspocus/provider";
import WebSocket from "ws";
import * as Y from "yjs";

import { waitFor } from "../server.ts";

export class Editor {
  readonly doc: Y.Doc;
  readonly provider: HocuspocusProvider;
  /** The reasons with which the server closed or refused the document. */
  readonly reasons: string[] = [];
  readonly #socket: HocuspocusProviderWebsocket;

  /** The token is the user's id. */
  constructor(url: string, name: string, token: string, doc = new Y.Doc()) {
    this.doc = doc;
    this.#socket = new HocuspocusProviderWebsocket({
      url,
      WebSocketPolyfill: WebSocket,
      delay: 20,
      minDelay: 20,
      maxDelay: 100,
    });
    this.provider = new HocuspocusProvider({
      websocketProvider: this.#socket,
      name,
      token,
      document: doc,
    });
    this.provider.on("close", ({ event }: { event: { reason: string } }) =>
      this.reasons.push(event.reason),
    );
    this.provider.on("authenticationFailed", ({ reason }: { reason: string }) =>
      this.reasons.push(reason),
    );
    this.provider.attach();
  }

  get text(): string {
    return this.doc.getText("text").toString();
  }

  type(text: string, at = this.text.length): void {
    this.doc.getText("text").insert(at, text);
  }

  delete(at: number, length: number): void {
    this.doc.getText("text").delete(at, length);
  }

  async saved(): Promise<this> {
    await waitFor("all is saved", () => this.provider.synced && !this.provider.hasUnsyncedChanges);
    return this;
  }

  async sees(text: string): Promise<void> {
    await waitFor(`the text is "${text}"`, () => this.text === text);
  }

  async isTold(reason: string): Promise<void> {
    await waitFor(`the server says ${reason}`, () => this.reasons.includes(reason));
  }

  /** Returns once the server has read all that this editor sent, and it all that the server sent. */
  async roundTrip(): Promise<void> {
    const socket = this.#socket.webSocket as unknown as WebSocket;
    await new Promise((resolve) => socket.once("pong", resolve).ping());
  }

  close(): void {
    this.provider.destroy();
    this.#socket.destroy();
    // A provider reconnects if it was closed while it waited to.
    this.#socket.connect = async () => {};
  }
}

export function docWith(text: string): Y.Doc {
  const doc = new Y.Doc();
  doc.getText("text").insert(0, text);
  return doc;
}
