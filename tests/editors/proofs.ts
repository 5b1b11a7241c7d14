// An auditor's own verifier, from docs/reference/proofs.md alone.
// It takes an export of one unpruned document.

import { createHash, createPublicKey, verify } from "node:crypto";
import { answer } from "./harness.ts";

type Signed = { signature: string };
type Input = { key: string; archive: string; checkpoint: Signed; receipt: Signed };

const hex = (digits: string) => Buffer.from(digits.replaceAll("-", ""), "hex");
const number = (value: number) => hex(value.toString(16).padStart(16, "0"));
const text = (value: string) => Buffer.concat([number(Buffer.byteLength(value)), Buffer.from(value)]);
const hash = (...fields: Buffer[]) => createHash("sha256").update(Buffer.concat(fields)).digest();

function sorted(_key: string, value: unknown) {
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

await answer(({ key, archive, checkpoint, receipt }: Input) => {
  const x = Buffer.from(key, "base64").toString("base64url");
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const isSigned = (label: string, { signature, ...statement }: Signed) => {
    const message = Buffer.from(`${label}\n${JSON.stringify(statement, sorted)}`);
    return verify(null, message, publicKey, Buffer.from(signature, "base64"));
  };

  const lines = archive.trimEnd().split("\n").map((line) => JSON.parse(line));
  const [, document, chain] = lines;
  const start = [text(document.format), number(0), text(JSON.stringify(document.snapshot))];
  let link = hash(text("annals.genesis.1"), hex(chain.uid), ...start);
  let actor = { salt: "", hash: "" };
  for (const line of lines) {
    if (line.type === "actor") actor = line;
    if (line.type !== "entry") continue;
    const names = [text(line.clientId), text(line.userId ?? "")];
    const author = actor.hash ? hex(actor.hash) : hash(text("annals.actor.1"), hex(actor.salt), ...names);
    const place = [link, number(line.seq), number(Date.parse(line.createdAt))];
    link = hash(text("annals.entry.1"), ...place, author, text(JSON.stringify(line.patches)));
  }

  const end = lines.at(-1);
  const body = archive.slice(0, archive.trimEnd().lastIndexOf("\n") + 1);
  return {
    head: link.toString("hex"),
    digest: hash(Buffer.from(body)).equals(hex(end.sha256)),
    signed: [
      isSigned("annals.export.1", end),
      isSigned("annals.checkpoint.1", checkpoint),
      isSigned("annals.receipt.1", receipt),
    ],
  };
});
