// A version's content, and the marks in it.

export const paper = `
.paper { display: flex; flex: 1; flex-direction: column; overflow: auto; outline-offset: -2px; }
.paper > [part] {
  width: 100%;
  max-width: 46em;
  margin: 0 auto;
  padding: 1.6em clamp(1.1em, 6cqw - 1.5em, 3em) 4em;
  font-family: var(--annals-content-font, inherit);
  font-size: 1.1em;
  line-height: 1.65;
  white-space: pre-wrap;
  overflow-wrap: break-word;
}
.paper[aria-busy="true"] > [part] { opacity: 0.45; transition: opacity 0.15s 0.15s; }
.paper > [part] {
  & :is(p, h1, h2, h3, h4, h5, h6, li, pre, td, th) { unicode-bidi: plaintext; }
  & :is(p, ul, ol, pre, blockquote, table) { margin: 0 0 0.75em; }
  & p:empty { min-height: 1lh; }
  & :is(h1, h2, h3, h4, h5, h6) { margin: 1.2em 0 0.45em; font-weight: 650; line-height: 1.3; }
  & h1 { font-size: 1.75em; letter-spacing: -0.02em; }
  & h2 { font-size: 1.25em; letter-spacing: -0.01em; }
  & h3 { font-size: 1.1em; }
  & > :first-child { margin-top: 0; }
  & :is(ul, ol) { padding-inline-start: 1.5em; }
  & :is(li, td, th) > :is(p, ul, ol) { margin-bottom: 0.2em; }
  & li:has(> input) { list-style: none; }
  & li > input { float: inline-start; margin: 0.4em 0; margin-inline-start: -1.5em; }
  & blockquote { padding-inline-start: 1em; border-inline-start: 3px solid var(--line); }
  & :is(pre, code, data) { font: 0.9em / 1.6 ui-monospace, Menlo, Consolas, monospace; }
  & :is(code, pre:has(code)) { padding: 0.1em 0.3em; border-radius: 4px; background: var(--hover); }
  & pre { white-space: pre-wrap; }
  & pre:has(code) { padding: 0.8em 1em; }
  & pre code { padding: 0; background: none; font-size: 1em; }
  & table { border-collapse: collapse; }
  & :is(td, th) { padding: 0.3em 0.6em; border: 1px solid var(--line); text-align: start; }
  & hr { margin: 1.5em 0; border: 0; border-top: 1px solid var(--line); }
  & img { max-width: 100%; }
  & :is(a, [data-type="mention"]) { color: var(--accent); }
  & data::before { content: attr(value); }
  & [data-key]::before { content: attr(data-key); display: block; color: var(--muted); font-size: 0.8em; }
  & [data-key] [data-key] { margin-inline-start: 1em; }
}

.outcome del, .goes { --ink: var(--danger); }
.outcome ins, .returns { --ink: light-dark(#1a7f37, #56d364); }
ins { text-decoration: none; }
del.filtered { display: none; }
:is(ins, del, [data-written], .goes, .returns):not(.filtered) {
  position: relative;
  padding: 0.1em 0;
  border-radius: 3px;
  background: color-mix(in oklab, var(--ink) var(--wash, 17%), transparent);
  & img { outline: 3px solid var(--ink); }
  & hr { border-color: var(--ink); }
}
ins:not(.filtered), .returns {
  text-decoration: underline 1.5px var(--ink);
  text-decoration-skip-ink: none;
  text-underline-offset: 0.28em;
}
del, .goes {
  --wash: 9%;
  color: color-mix(in oklab, var(--ink) 45%, var(--muted));
  text-decoration: line-through 1px;
  & img { opacity: 0.4; }
}
del:not(.filtered):has(+ ins) { margin-inline-end: 0.12em; }
[data-written]:not([data-user], [data-agent]) { --wash: 6%; }
[data-moved]:not(.filtered) { text-decoration-style: dashed; }
.pointed { outline: 2px solid var(--ink); }
[aria-description]:is(:hover, .pointed):not(.filtered)::before {
  content: attr(aria-description) / "";
  position: absolute;
  bottom: 100%;
  inset-inline-start: 0;
  translate: var(--shift, 0);
  z-index: 1;
  padding: 0.1em 0.5em;
  border-radius: 4px;
  background: color-mix(in oklab, var(--ink) 75%, var(--text));
  color: var(--background);
  font-size: 0.75rem;
  font-weight: 500;
  line-height: 1.5;
  white-space: nowrap;
  pointer-events: none;
}
.legend { display: flex; flex-wrap: wrap; gap: 0.8em; font-size: 0.88em; }
.question .legend span { padding: 0.1em 0.4em; color: var(--text); }
`;
