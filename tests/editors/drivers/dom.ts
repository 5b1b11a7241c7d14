// Gives Node the browser's globals that the editors use. Import it before any editor.

import { JSDOM } from "jsdom";

const { window } = new JSDOM("<!doctype html><body></body>", { pretendToBeVisual: false, url: "http://localhost/" });
const box = { x: 0, y: 0, top: 0, left: 0, right: 0, bottom: 0, width: 0, height: 0 };
const never = () => 0;

// jsdom lays nothing out and draws no frames.
Object.assign(window, {
  matchMedia: () => ({ matches: false, addEventListener: never, removeEventListener: never }),
  requestAnimationFrame: never,
  cancelAnimationFrame: never,
  scrollBy: never,
  ClipboardEvent: class extends window.Event {},
  DragEvent: class extends window.Event {},
});
Object.assign(window.document, { elementFromPoint: () => null, elementsFromPoint: () => [] });
Object.assign(window.Range.prototype, { getClientRects: () => [], getBoundingClientRect: () => box });

const replaced = ["navigator", "Event", "CustomEvent", "EventTarget"];
for (const name of Object.getOwnPropertyNames(window)) {
  if (name in globalThis && !replaced.includes(name)) continue;
  Object.defineProperty(globalThis, name, { configurable: true, get: () => window[name] });
}
