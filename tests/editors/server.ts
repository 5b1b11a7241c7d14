// One document of a real server.

import type { Driver } from "./drivers/index.ts";

export interface Server {
  url: string;
  key: string;
}

export interface Entry {
  patches: unknown[];
  userId?: string;
  agent?: string;
}

export class StoredDocument {
  constructor(
    private readonly server: Server,
    private readonly id: string,
  ) {}

  async create({ format, snapshot }: Pick<Driver, "format" | "snapshot">) {
    await this.call("PUT", "", { format, snapshot });
  }

  async append(head: number, log: Entry[]) {
    const entries = log.map(({ patches, userId, agent }, index) => ({ seq: head + 1 + index, clientId: "test", userId, agent, patches }));
    if (entries.length > 0) await this.call("POST", "/entries", { entries });
  }

  async entriesAfter(seq: number): Promise<Entry[]> {
    return JSON.parse(await this.call("GET", `/entries?after=${seq}`)).entries;
  }

  content(as: "text" | "markdown" | "html" | "json", query = "") {
    return this.call("GET", `/content?as=${as}${query}`);
  }

  async call(method: string, route: string, body?: unknown) {
    const headers = { authorization: `Bearer ${this.server.key}`, "content-type": "application/json" };
    const reply = await fetch(`${this.server.url}/v1/docs/${this.id}${route}`, { method, headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(`${method} ${route}: ${await reply.text()}`);
    return reply.text();
  }
}
