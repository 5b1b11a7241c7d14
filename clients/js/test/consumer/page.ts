// A user's page. It is compiled against the package's types, and then bundled for a browser.

import "annals-client/element";
import { AnnalsVersionStorage } from "annals-client/blocknote";
import { Doc } from "yjs";

const getToken = () => fetch("/token").then((reply) => reply.text());
const panel = document.createElement("annals-history");
panel.getToken = getToken;
// @ts-expect-error: there is no such text.
panel.strings = { titel: "Verlauf" };

export const storage = new AnnalsVersionStorage({
  url: "/",
  docId: "a",
  getToken,
  ydoc: new Doc(),
});
