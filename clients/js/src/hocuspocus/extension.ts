// The hooks by which Hocuspocus keeps its documents in Annals.

import { randomUUID } from "node:crypto";
import type {
  beforeHandleMessagePayload,
  beforeSyncPayload,
  beforeUnloadDocumentPayload,
  Document,
  Extension,
  Hocuspocus,
  onConfigurePayload,
  onLoadDocumentPayload,
} from "@hocuspocus/server";

import type { ClientOptions } from "../index.ts";
import { type AuthorOptions, authorOf } from "./authors.ts";
import { Clients } from "./clients.ts";
import { syncIn } from "./message.ts";
import type { Content } from "./open.ts";
import { asRefusal, Refusal, reading } from "./refusal.ts";
import { Room } from "./room.ts";

export interface AnnalsExtensionOptions<Context>
  extends Omit<ClientOptions, "apiKey" | "retryForMs">,
    AuthorOptions<Context> {
  /** A tenant's key, or a function that gives the key of the tenant that has the document. */
  apiKey: string | ((name: string) => string | Promise<string>);
  /** The first content of a document that Annals has never held. */
  seed?(name: string, context: Context): Content | Promise<Content>;
  /** Hears why edits wait or were refused. By default `console.error`. */
  onError?(error: unknown, name: string): void;
}

export class AnnalsExtension<Context = beforeSyncPayload["context"]> implements Extension {
  readonly extensionName = "Annals";
  /** Other hooks must find the document loaded. */
  readonly priority = Infinity;
  /** Other hooks may refuse a message before it is stored, and may change a document until it goes. */
  readonly #lastHooks: Extension = {
    beforeHandleMessage: (payload) => this.#beforeHandleMessage(payload),
    beforeSync: (payload) => this.#beforeSync(payload),
    beforeUnloadDocument: (payload) => this.#beforeUnloadDocument(payload),
    onDestroy: () => this.#onDestroy(),
  };
  readonly #clients: Clients;
  readonly #options: AnnalsExtensionOptions<Context>;
  readonly #rooms = new Map<Document, Room>();
  #isVersion3 = false;
  /** Names the direct connection that is changing a document at this moment. */
  #run: string | undefined;

  constructor(options: AnnalsExtensionOptions<Context>) {
    this.#clients = new Clients(options);
    this.#options = options;
  }

  async onConfigure({ instance, version }: onConfigurePayload): Promise<void> {
    this.#isVersion3 = version.startsWith("3.");
    // Hocuspocus does not wait for this hook, so the rejection ends the process.
    this.#refuseOthers(instance);
    // No `priority` puts an extension after the hooks in the server's own configuration.
    const { extensions } = instance.configuration;
    const at = extensions.indexOf(this.#lastHooks);
    extensions.push(...(at < 0 ? [this.#lastHooks] : extensions.splice(at, 1)));
    if (at < 0) this.#nameDirectConnections(instance);
    if (this.#isVersion3) this.#creditDirectConnections(instance);
  }

  async onLoadDocument({
    document,
    documentName: name,
    context,
    instance,
  }: onLoadDocumentPayload): Promise<void> {
    this.#refuseOthers(instance);
    const { seed } = this.#options;
    const room = new Room(document, {
      clients: this.#clients,
      authorOf: (context, clientId) =>
        authorOf(this.#options, context as Context, clientId, this.#run),
      report: (error) => this.#report(error, name),
    });
    this.#rooms.set(document, room);
    document.on("destroy", () => this.#rooms.delete(document));
    // If this hook or a later one fails, Hocuspocus may drop the document without destroying it.
    instance.loadingDocuments.get(name)?.catch(() => document.destroy());
    try {
      await room.open(seed && (() => seed(name, context)));
    } catch (error) {
      throw asRefusal(error) ?? error;
    }
  }

  /** A direct connection waits for this hook. */
  async onStoreDocument({ document }: { document: Document }): Promise<void> {
    await this.#rooms.get(document)?.drained();
  }

  /** Version 3 does not wait for `beforeSync`. */
  async #beforeHandleMessage({
    update,
    document,
    connection,
    context,
  }: beforeHandleMessagePayload): Promise<void> {
    this.#rooms.get(document)?.inboxes.take(connection, update);
    const sync = this.#isVersion3 && reading(() => syncIn(update));
    if (sync) await this.#room(document).admit(sync, connection, context, connection);
  }

  async #beforeSync({
    type,
    payload,
    document,
    connection,
    context,
  }: beforeSyncPayload): Promise<void> {
    if (this.#isVersion3) return;
    await this.#room(document).admit({ type, payload }, connection, context, {
      source: "connection",
      connection,
    });
  }

  /** The last editor may have left while its edits wait for Annals. */
  async #beforeUnloadDocument({ document, instance }: beforeUnloadDocumentPayload): Promise<void> {
    const room = this.#rooms.get(document);
    await room?.drained();
    if (!room || (await room.inboxes.areEmpty())) return;
    // Waiting here would never end if a hook of one of those messages had asked for this unload.
    room.inboxes
      .emptied()
      .then(() => instance.unloadDocument(document))
      .catch((error) => this.#report(error, document.name));
    // This calls it off. Hocuspocus logs only an error that has a message.
    throw new Error();
  }

  async #onDestroy(): Promise<void> {
    for (const room of this.#rooms.values())
      room.close(new Refusal("unavailable", "Hocuspocus has stopped"));
    await this.#clients.closed();
  }

  /** Goes by name, since a program may hold this class twice: by `import` and by `require`. */
  #refuseOthers({ configuration: { extensions } }: Hocuspocus): void {
    if (extensions.filter((each) => each.extensionName === this.extensionName).length < 2) return;
    throw new Error(
      "A Hocuspocus server takes one AnnalsExtension, because each would store every document. " +
        "For several tenants, make apiKey a function of the document's name.",
    );
  }

  #room(document: Document): Room {
    const room = this.#rooms.get(document);
    if (!room) throw new Refusal("unavailable", "The document was unloaded");
    return room;
  }

  #report(error: unknown, name: string): void {
    if (this.#options.onError) this.#options.onError(error, name);
    else console.error(`[Annals] ${JSON.stringify(name)}: ${error}`);
  }

  // Hocuspocus gives a direct connection no id, and several may share one context.
  #nameDirectConnections(instance: Hocuspocus): void {
    const open = instance.openDirectConnection.bind(instance);
    instance.openDirectConnection = async (name, context) => {
      const direct = await open(name, context);
      const [transact, run] = [direct.transact.bind(direct), randomUUID()];
      direct.transact = (change) => {
        const outer = this.#run;
        this.#run = run;
        try {
          return transact(change);
        } finally {
          this.#run = outer;
        }
      };
      return direct;
    };
  }

  // In version 3 a direct connection's change carries no context. The call that follows it does.
  #creditDirectConnections(instance: Hocuspocus): void {
    const store = instance.storeDocumentHooks.bind(instance);
    instance.storeDocumentHooks = async (document, payload, immediately) => {
      const room = this.#rooms.get(document);
      const changed = payload.socketId === "server" && room?.claim(payload.context);
      await store(document, payload, immediately);
      if (changed) room?.throwIfClosed();
    };
  }
}
