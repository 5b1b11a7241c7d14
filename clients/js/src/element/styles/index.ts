// The panel's style sheet. A constructed one needs no exception in a content security policy.

import { controls } from "./controls.ts";
import { layout } from "./layout.ts";
import { paper } from "./paper.ts";
import { sidebar } from "./sidebar.ts";

let sheet: CSSStyleSheet | undefined;

export function styleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([controls, sidebar, paper, layout].join(""));
  }
  return sheet;
}
