// What the adapters' tests share: a tenant, transports, and the checks of blame.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Authority, Sender } from "../../src/authority/authority.ts";
import type { Send } from "../../src/authority/endpoint.ts";
import type { AnnalsClient } from "../../src/index.ts";
import { server } from "../fixture.ts";
import { waitFor } from "../server.ts";

export type Handler = Pick<Authority<unknown, unknown>, "handle" | "close">;

export const overTheWire = <T>(value: T): T => JSON.parse(JSON.stringify(value));

export function closing<T extends { close(): void }>(t: TestContext, it: T): T {
  t.after(() => it.close());
  return it;
}

export function sendTo(authority: Handler, sender: Sender = {}, id = "doc"): Send {
  return async (message, signal) =>
    overTheWire(await authority.handle(id, overTheWire(message), { ...sender, signal }));
}

/** Sends single messages, and gives replies of whatever shape the test expects. */
export function caller(authority: Handler, sender: Sender = {}, id = "doc") {
  const send = async (message: unknown) => Object(await authority.handle(id, message, sender));
  return {
    send,
    load: () => send({ type: "load" }),
    pull: (revision: string) => send({ type: "pull", revision }),
    push: (revision: string, ...updates: unknown[]) => send({ type: "push", revision, updates }),
  };
}

/** Each user types only letters of their own, so the text itself says what blame must be. */
export const LETTERS = { ann: [..."abcdé😀"], bob: [..."UVWXЖ🚀"] };
export const USERS = ["ann", "bob"] as const;

/** Gives the plain text. */
export async function checkBlame(annals: AnnalsClient, id: string): Promise<string> {
  const { spans } = await annals.blame(id);
  const writers = new Set<unknown>();
  for (const { text, userId } of spans) {
    for (const letter of (text ?? "").replaceAll("\n", "")) {
      const writer = USERS.find((user) => LETTERS[user].includes(letter));
      assert.equal(userId, writer, `${letter} in ${text}`);
      writers.add(writer);
    }
  }
  assert.equal(writers.size, 2);
  return spans.map(({ text }) => text).join("");
}

/** Calls `type` again and again: before Annals is killed, while it is down, and after it is back. */
export async function typeThroughACrash(annals: AnnalsClient, id: string, type: () => unknown) {
  const headSeq = async () => (await annals.state(id)).seq;
  let isTyping = true;
  let rounds = 0;
  const typing = (async () => {
    for (; isTyping; rounds++) {
      await type();
      await new Promise((resolve) => setTimeout(resolve, 15));
    }
  })();
  const storeMore = async () => {
    const wanted = (await headSeq()) + 15;
    await waitFor("edits are stored", async () => (await headSeq()) >= wanted);
  };
  const crash = async () => {
    await storeMore();
    await server.kill();
    const wanted = rounds + 5;
    await waitFor("the users have typed on", () => rounds >= wanted);
    await server.restart();
    await storeMore();
  };
  const crashed = crash().finally(() => {
    isTyping = false;
  });
  await Promise.all([typing, crashed]);
}
