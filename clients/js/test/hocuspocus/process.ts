// A script that serves on a loopback port, in a process of its own.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

import type { TestTenant } from "../server.ts";

export class Process {
  /** `127.0.0.1:PORT`, as the script printed it. It is the same after a restart. */
  host = "";
  readonly #script: string;
  readonly #tenant: TestTenant;
  #child?: ChildProcess;

  constructor(t: TestContext, script: URL, tenant: TestTenant) {
    this.#script = fileURLToPath(script);
    this.#tenant = tenant;
    t.after(() => this.kill());
  }

  async start(): Promise<this> {
    const { url, apiKey } = this.#tenant;
    const child = spawn(process.execPath, ["--import=tsx", this.#script], {
      env: {
        ...process.env,
        ANNALS_URL: url,
        ANNALS_API_KEY: apiKey,
        PORT: this.host.split(":")[1] ?? "0",
      },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#child = child;
    for await (const printed of child.stdout) {
      const host = /127\.0\.0\.1:\d+/.exec(String(printed))?.[0];
      if (host) return Object.assign(this, { host });
    }
    throw new Error(`${this.#script} ended before it listened`);
  }

  /** `kill -9`. */
  async kill(): Promise<void> {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }
}
