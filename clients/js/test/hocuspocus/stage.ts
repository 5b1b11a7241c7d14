// One test's document, with the Hocuspocus servers and editors that open it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { TestContext } from "node:test";
import { Server, type ServerConfiguration } from "@hocuspocus/server";
import type * as Y from "yjs";

import { AnnalsExtension, type AnnalsExtensionOptions } from "../../src/hocuspocus/index.ts";
import { startProxy } from "../proxy.ts";
import { OPERATOR_KEY, type TestTenant } from "../server.ts";
import { Editor } from "./editor.ts";
import { Relay } from "./relay.ts";

export interface Entry {
  seq: number;
  clientId: string;
  userId?: string;
  agent?: string;
  patches: string[];
}

/** Calls the API without the client, which is part of what is tested. */
export async function call<T>(
  { url, apiKey }: TestTenant,
  method: string,
  path: string,
  body?: unknown,
): Promise<T> {
  const headers = { authorization: `Bearer ${apiKey}` };
  const reply = await fetch(`${url}/v1${path}`, { method, headers, body: JSON.stringify(body) });
  const text = await reply.text();
  assert.ok(reply.ok, text);
  return text ? JSON.parse(text) : (undefined as T);
}

export class Stage {
  readonly name = `notes/${randomUUID()}`;
  /** What the extensions reported. */
  readonly errors: unknown[] = [];
  readonly #t: TestContext;
  readonly tenant: TestTenant;
  readonly #Server: typeof Server;
  readonly #editors: Editor[] = [];
  readonly #servers = new Set<Server>();
  readonly #relays: Relay[] = [];

  constructor(t: TestContext, annals: TestTenant, version = Server) {
    this.#t = t;
    this.tenant = annals;
    this.#Server = version;
    // Hocuspocus logs every refusal.
    t.mock.method(console, "error", () => {});
    t.after(async () => {
      for (const relay of this.#relays) relay.mend();
      for (const editor of this.#editors) editor.close();
      for (const server of this.#servers) await this.stop(server);
    });
  }

  async relay(): Promise<Relay> {
    const relay = new Relay(await startProxy(this.#t, this.tenant.url));
    this.#relays.push(relay);
    return relay;
  }

  /** The user `reader` may not write. */
  async hocuspocus(
    options: Partial<AnnalsExtensionOptions<unknown>> = {},
    more: Partial<ServerConfiguration> = {},
  ) {
    const { url, apiKey } = this.tenant;
    const extension = new AnnalsExtension({
      url,
      apiKey,
      onError: (error) => this.errors.push(error),
      ...options,
    });
    const server = new this.#Server({
      async onAuthenticate({ token, connectionConfig }) {
        connectionConfig.readOnly = token === "reader";
        return { userId: token };
      },
      debounce: 20,
      ...more,
      extensions: [extension, ...(more.extensions ?? [])],
    });
    this.#servers.add(server);
    await once(server.httpServer.listen(0, "127.0.0.1"), "listening");
    return server;
  }

  async stop(server: Server): Promise<void> {
    this.#servers.delete(server);
    await server.destroy();
  }

  editor(server: Server | string, user: string, doc?: Y.Doc): Editor {
    const url = typeof server === "string" ? server : `ws://127.0.0.1:${server.address.port}`;
    const editor = new Editor(url, this.name, user, doc);
    this.#editors.push(editor);
    return editor;
  }

  call<T>(method: string, rest = "", body?: unknown): Promise<T> {
    return call(this.tenant, method, `/docs/${encodeURIComponent(this.name)}${rest}`, body);
  }

  async erase(kind: "document" | "history"): Promise<void> {
    await call(this.tenant, "POST", "/erasures", { kind, id: this.name });
  }

  /** Calls the operator's routes for this tenant. */
  operate<T>(method: string, rest: string, body: unknown): Promise<T> {
    return call(
      { ...this.tenant, apiKey: OPERATOR_KEY },
      method,
      `/tenants/${this.tenant.tenantId}${rest}`,
      body,
    );
  }

  async entries(): Promise<Entry[]> {
    return (await this.call<{ entries: Entry[] }>("GET", "/entries?limit=10000")).entries;
  }

  /** The user of each entry. */
  async writers(): Promise<(string | null)[]> {
    return (await this.entries()).map(({ userId }) => userId ?? null);
  }

  async blame(): Promise<[user: string | null, text: string][]> {
    const { spans } = await this.call<{ spans: { userId: string | null; text: string }[] }>(
      "GET",
      "/blame",
    );
    return spans.map(({ userId, text }) => [userId, text]);
  }
}

export type Stager = (t: TestContext) => Stage;
