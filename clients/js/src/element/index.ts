// Defines `<annals-history>`, a document's version history inside an application's own page.

import { AnnalsHistoryElement } from "./element.ts";

export type { GetToken } from "../browser/token.ts";
export { AnnalsError } from "../errors.ts";
export type { GetProfiles, Profile } from "./profile.ts";
export { english, type Strings } from "./strings.ts";
export { AnnalsHistoryElement };

declare global {
  interface HTMLElementTagNameMap {
    "annals-history": AnnalsHistoryElement;
  }
}

// A server that renders the page has no registry, and a page may load this module twice.
if (globalThis.customElements && !customElements.get("annals-history"))
  customElements.define("annals-history", AnnalsHistoryElement);
