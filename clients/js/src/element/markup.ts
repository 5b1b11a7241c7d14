// Builds elements from the HTML that Annals gives for a version.
//
// The browser's own parsers need a Trusted Types policy, and would build whatever a wrong `url`
// answers. Annals writes a small and regular part of HTML, and nothing else is built here.

const TAGS = new Set(
  `a blockquote br code data del div em h1 h2 h3 h4 h5 h6 hr img input ins li mark ol p pre s span
  strong sub sup table tbody td th tr u ul`.split(/\s+/),
);
const WITHOUT_END = new Set(["br", "hr", "img", "input"]);
const ATTRIBUTES = /^(alt|checked|colspan|rowspan|start|value|data-(agent|key|moved|type|user))$/;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#13": "\r" };

/** Those that an element gets whatever the HTML says. */
const FIXED: Record<string, Record<string, string>> = {
  blockquote: { dir: "auto" },
  ol: { dir: "auto" },
  ul: { dir: "auto" },
  table: { dir: "auto" },
  a: { target: "_blank", rel: "noopener noreferrer nofollow" },
  img: { loading: "lazy", referrerpolicy: "no-referrer" },
  input: { type: "checkbox", disabled: "" },
};

const decode = (text: string) => text.replace(/&(amp|lt|gt|quot|#13);/g, (_, it) => ENTITIES[it]);

function isAllowed(tag: string, name: string, value: string): boolean {
  const scheme = () =>
    URL.canParse(value, location.href) ? new URL(value, location.href).protocol : "";
  if (tag === "a" && name === "href") return /^(https?|mailto|tel):$/.test(scheme());
  if (tag === "img" && name === "src") return /^(https?|data):$/.test(scheme());
  return ATTRIBUTES.test(name);
}

function build(tag: string, attributes: string): HTMLElement {
  const element = document.createElement(TAGS.has(tag) ? tag : "span");
  for (const [name, value] of Object.entries(FIXED[element.localName] ?? {}))
    element.setAttribute(name, value);
  for (const [, name, written = ""] of attributes.matchAll(/([\w-]+)(?:="([^"]*)")?/g)) {
    const value = decode(written);
    if (isAllowed(tag, name, value)) element.setAttribute(name, value);
  }
  return element;
}

export function fromHtml(html: string): HTMLElement {
  const root = document.createElement("div");
  let parent: HTMLElement = root;
  for (const [, end, tag, attributes, text] of html.matchAll(/<(\/?)(\w+)([^<>]*)>|([^<]+)/g)) {
    if (text) parent.append(decode(text));
    else if (end) parent = parent.parentElement ?? root;
    else if (WITHOUT_END.has(tag)) parent.append(build(tag, attributes));
    else parent = parent.appendChild(build(tag, attributes));
  }
  return root;
}
