// Three real Yjs clients edit at once. Their updates reach the log late, out of order and twice.

import * as Y from "yjs";
import { answer, seeded } from "./harness.ts";
import { content } from "./yjs-content.ts";

interface Input {
  seeds: number[];
  steps: number;
  /** The characters that each user types. */
  alphabets: Record<string, string>;
}

function session(seed: number, { steps, alphabets }: Input) {
  const { below, pick } = seeded(seed);
  const peers = Object.entries(alphabets).map(([userId, alphabet], index) => {
    const doc = new Y.Doc();
    doc.clientID = below(2 ** 30) * 4 + index;
    return { userId, letters: [...alphabet], doc };
  });

  function edit({ doc, letters }: (typeof peers)[number]) {
    const word = Array.from({ length: 1 + below(5) }, () => pick(letters)).join("");
    const [map, array, xml] = [doc.getMap("map"), doc.getArray("array"), doc.getXmlFragment("xml")];
    const lines = [...xml.createTreeWalker((node) => node instanceof Y.XmlText)] as Y.XmlText[];
    const text = lines.length && below(2) ? pick(lines) : doc.getText("text");
    const at = below(text.length + 1);
    const length = Math.min(1 + below(4), text.length - at);
    const value = () =>
      pick([-below(1e6) - 1, 0.1, null, { z: [true], a: "😀" }, new Y.Map([["n", below(9)]])]);
    const type = () => text.insert(at, word);
    pick([
      type,
      type,
      type,
      () => text.delete(at, length),
      () => text.format(at, length, pick([{ bold: {} }, { bold: null }, { link: { href: "/a" } }])),
      () => map.set(pick(["a", "b"]), value()),
      () => map.delete(pick(["a", "b"])),
      () => array.insert(below(array.length + 1), [value(), value()]),
      () => array.length && array.delete(below(array.length)),
      () => xml.length && xml.delete(below(xml.length)),
      () => {
        const block = new Y.XmlElement(pick(["paragraph", "codeBlock"]));
        block.setAttribute("id", String(below(9)));
        block.insert(0, [new Y.XmlText(word)]);
        xml.insert(below(xml.length + 1), [block]);
      },
    ])();
  }

  const server = new Y.Doc();
  const entries: unknown[] = [];
  const versions: unknown[] = [];
  const unsent: [string, Uint8Array][] = [];
  function send(userId: string, update: Uint8Array) {
    entries.push({ clientId: "c", userId, patches: [Buffer.from(update).toString("base64")] });
    // As a remote update, it would make the server tidy marks with edits that are not in the log.
    server.transact(() => Y.applyUpdate(server, update));
    if (!server.store.pendingStructs && !server.store.pendingDs) {
      versions.push({ seq: entries.length, json: content(server) });
    }
  }
  server.on("beforeObserverCalls", (transaction) => (transaction.local = true));
  for (const { doc, userId } of peers) {
    doc.on("update", (update, origin) => origin === "peer" || unsent.push([userId, update]));
  }
  for (let step = 0; step < steps; step++) {
    const peer = pick(peers);
    peer.doc.transact(() => edit(peer));
    if (!below(3)) Y.applyUpdate(peer.doc, Y.encodeStateAsUpdate(pick(peers).doc), "peer");
    if (!below(4)) {
      while (unsent.length) send(...unsent.splice(below(unsent.length), 1)[0]);
      if (!below(3)) send("echo", Y.encodeStateAsUpdate(peer.doc));
    }
  }
  for (const update of unsent) send(...update);
  return { entries, versions };
}

await answer((input: Input) => input.seeds.map((seed) => session(seed, input)));
