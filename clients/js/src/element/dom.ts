// Describes elements, and updates those on the page to match, so that they keep focus and scroll.

type Listener = (event: never) => void;

/** Attributes, listeners named `on…`, CSS properties named `--…`, and a `key` among siblings. */
type Props = Record<string, string | number | boolean | Listener | null | undefined>;

export interface View {
  tag: string;
  props: Props;
  children: Child[];
}

/** A string is always text. A node is put in as it is. */
export type Child = View | Node | string | false | null | undefined | Child[];

export const h = (tag: string, props: Props, ...children: Child[]): View => ({
  tag,
  props,
  children,
});

const SVG = "http://www.w3.org/2000/svg";
const childrenOf = new WeakMap<Node, Map<unknown, Node>>();
const propsOf = new WeakMap<Node, Props>();

/** Makes `children` the content of `parent`. One with no key is known by its place. */
export function render(parent: Node, children: Child[]): void {
  const before = childrenOf.get(parent) ?? new Map<unknown, Node>();
  const after = new Map<unknown, Node>();
  const visit = (child: Child, place: string) => {
    if (!child) return;
    if (Array.isArray(child)) {
      for (const [at, each] of child.entries()) visit(each, `${place}.${at}`);
    } else if (child instanceof Node) {
      after.set(child, child);
    } else if (typeof child === "string") {
      const node = before.get(place) ?? new Text();
      if (node.nodeValue !== child) node.nodeValue = child;
      after.set(place, node);
    } else {
      const key = `${child.tag} ${child.props.key ?? place}`;
      after.set(key, update((before.get(key) as HTMLElement) ?? create(child.tag), child));
    }
  };
  visit(children, "");
  childrenOf.set(parent, after);
  for (const [key, node] of before) if (!after.has(key)) parent.removeChild(node);
  let next = parent.firstChild;
  for (const node of after.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const create = (tag: string) =>
  tag === "svg" || tag === "path"
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);

function update(element: HTMLElement, { props, children }: View): Node {
  const before = propsOf.get(element) ?? {};
  propsOf.set(element, props);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name] ?? null;
    if (name === "key" || props[name] === before[name]) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    // A strict content security policy refuses the `style` attribute, but not this.
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value === null || (value === false && !name.startsWith("aria-")))
      element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  render(element, children);
  return element;
}
