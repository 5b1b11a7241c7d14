// The calls by which an application builds on a tenant: tokens, the feed of changes and webhooks.

import { type Listing, listing, PAGE } from "../http/listing.ts";
import type { CallOptions } from "../http/transport.ts";
import { GovernanceCalls } from "./governance.ts";
import type * as Api from "./schemas.generated.ts";

/** A page of the feed. Keep `next`, and pass it as `cursor` to get what has happened since. */
export interface ChangesPage {
  items: Api.DocChange[];
  next: string;
}

export class ApplicationCalls extends GovernanceCalls {
  /** A token with which a browser reaches one document, or those with a prefix. */
  createToken(body: Api.NewToken, { signal }: CallOptions = {}): Promise<Api.IssuedToken> {
    return this.transport.call("createToken", { body, signal });
  }

  /** The feed has no end, so this gives one page. An empty one says that nothing is new. */
  listChanges({
    cursor,
    limit = PAGE,
    signal,
  }: { cursor?: string; limit?: number } & CallOptions = {}): Promise<ChangesPage> {
    const page = this.transport.call("listChanges", { query: { cursor, limit }, signal });
    return page as Promise<ChangesPage>;
  }

  /** Only this reply has the webhook's `secret`. */
  createWebhook(body: Api.NewWebhook, { signal }: CallOptions = {}): Promise<Api.IssuedWebhook> {
    return this.transport.call("createWebhook", { body, signal });
  }

  listWebhooks({ signal }: CallOptions = {}): Listing<Api.Webhook> {
    return listing((query) => this.transport.call("listWebhooks", { query, signal }));
  }

  deleteWebhook(webhookId: string, { signal }: CallOptions = {}): Promise<void> {
    return this.transport.call("deleteWebhook", { ids: [webhookId], signal });
  }

  listDeliveries(webhookId: string, { signal }: CallOptions = {}): Listing<Api.Delivery> {
    return listing((query) =>
      this.transport.call("listDeliveries", { ids: [webhookId], query, signal }),
    );
  }

  repeatDelivery(
    webhookId: string,
    deliveryId: string,
    { signal }: CallOptions = {},
  ): Promise<void> {
    return this.transport.call("repeatDelivery", { ids: [webhookId, deliveryId], signal });
  }
}
