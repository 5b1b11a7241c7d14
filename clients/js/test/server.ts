// One `annals serve` process on a loopback port, with its own PostgreSQL in a scratch folder.

import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmod, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const OPERATOR_KEY = "the-operator-key-of-every-test-node";

const workspace = fileURLToPath(new URL("../../..", import.meta.url));
export const binary =
  process.env.ANNALS_TEST_BINARY ??
  resolve(workspace, process.env.CARGO_TARGET_DIR ?? "target", "debug/annals-under-test");

export interface TestTenant {
  url: string;
  apiKey: string;
  tenantId: string;
}

export class TestServer {
  /** `http://127.0.0.1:PORT`, the same after a restart. */
  url = "";
  /** What it has logged, over all its starts. */
  log = "";
  /** Its data folder is `data` in here. */
  readonly folder: string;
  readonly #settings: Record<string, string>;
  readonly #killAtExit = () => this.#process?.kill("SIGKILL");
  #process?: ChildProcess;

  private constructor(folder: string, settings: Record<string, string>) {
    this.folder = folder;
    this.#settings = settings;
    process.once("exit", this.#killAtExit);
  }

  /** `settings` are environment variables. Call `stop` when done. */
  static async start(settings: Record<string, string> = {}): Promise<TestServer> {
    const folder = await mkdtemp(join(tmpdir(), "annals-js-"));
    // Under root, PostgreSQL runs as another account, which has to reach its data.
    await chmod(folder, 0o755);
    const server = new TestServer(folder, settings);
    await server.restart().catch(async (error) => {
      await server.stop();
      throw error;
    });
    return server;
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  /** A new tenant, and its key with every scope. */
  async tenant(): Promise<TestTenant> {
    const reply = await fetch(`${this.url}/v1/tenants`, {
      method: "POST",
      headers: { authorization: `Bearer ${OPERATOR_KEY}` },
      body: JSON.stringify({ name: randomUUID() }),
    });
    if (!reply.ok) throw new Error(`no tenant: ${await reply.text()}`);
    const { apiKey, tenantId } = (await reply.json()) as TestTenant;
    return { url: this.url, apiKey, tenantId };
  }

  /** `kill -9`. */
  kill(): Promise<void> {
    return this.#end("SIGKILL");
  }

  /** `kill -9` if it still runs, then a start on the same port and data. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn(binary, ["serve"], {
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        PATH: process.env.PATH,
        ANNALS_PG_BIN: process.env.ANNALS_PG_BIN,
        ANNALS_DATA: join(this.folder, "data"),
        ANNALS_LISTEN: this.url ? new URL(this.url).host : "127.0.0.1:0",
        ANNALS_OPERATOR_KEY: OPERATOR_KEY,
        ANNALS_WEBHOOK_ALLOW: "127.0.0.0/8",
        ...this.#settings,
      },
    });
    this.#process = child;
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.log += text;
    });
    this.url = await new Promise((listening, failed) => {
      let printed = "";
      child.stdout.setEncoding("utf8").on("data", (text) => {
        printed += text;
        const url = /Annals is listening on (\S+)\n/.exec(printed)?.[1];
        if (url) listening(url);
      });
      child.once("exit", () => failed(new Error(`the server ended:\n${this.log}`)));
      child.once("error", (cause) =>
        failed(
          new Error(`run scripts/test to build ${binary}, or set ANNALS_TEST_BINARY`, { cause }),
        ),
      );
    });
  }

  /** Ends it, and deletes its data. */
  async stop(): Promise<void> {
    await this.#end("SIGTERM");
    process.off("exit", this.#killAtExit);
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const child = this.#process;
    if (!child?.pid || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "exit");
  }
}

/** Asks until `check` gives something truthy, for at most `seconds`. */
export async function waitFor<T>(
  what: string,
  check: () => T | Promise<T>,
  seconds = 30,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(10)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}
