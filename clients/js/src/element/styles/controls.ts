// Buttons, fields, icons and labels.

export const controls = `
* { box-sizing: border-box; scrollbar-width: thin; }
:where(h2, h3, p) { margin: 0; }
b { font-weight: 600; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
svg {
  flex: none;
  width: 1.14em;
  height: 1.14em;
  fill: none;
  stroke: currentColor;
  stroke-width: 1.5;
  stroke-linecap: round;
  stroke-linejoin: round;
}
.icon-agent { fill: currentColor; stroke-width: 1; }
.icon-back:dir(rtl) { scale: -1 1; }

button, :where(.task) :is(input, select) {
  min-height: 2.3em;
  padding: 0 0.85em;
  border: 1px solid color-mix(in oklab, var(--text) 18%, transparent);
  border-radius: var(--radius);
  background: var(--background);
  color: var(--text);
  font: inherit;
}
.task :is(input, select) { width: 100%; min-width: 0; padding: 0 0.6em; }
button {
  display: inline-flex;
  flex: none;
  align-items: center;
  justify-content: center;
  gap: 0.45em;
  font-weight: 500;
  cursor: pointer;
}
button:hover { background-image: linear-gradient(var(--hover) 0 0); }
button[aria-disabled="true"] { opacity: 0.5; cursor: default; }
.primary { border-color: transparent; background: var(--accent); color: var(--on-accent); }
.quiet, .icon { border-color: transparent; background: none; color: var(--muted); }
.icon { width: 2.3em; padding: 0; }

.modes { padding: 2px; border-radius: var(--radius); background: var(--hover); }
.modes button {
  min-height: 2.1em;
  border-color: transparent;
  border-radius: calc(var(--radius) - 2px);
  background: none;
  color: var(--muted);
  font-size: 0.93em;
}
.modes [aria-pressed="true"] {
  background: light-dark(var(--background), var(--line));
  box-shadow: 0 1px 2px #0002;
  color: var(--text);
}
.switch { padding: 0; border: 0; color: inherit; font-weight: 400; }
.switch, .switch:hover { background: none; }
.switch::after {
  content: "";
  width: 2.2em;
  height: 1.3em;
  border-radius: 1em;
  background: radial-gradient(circle, var(--background) 0.47em, transparent 0.53em) 0 0 / 1.3em
    no-repeat color-mix(in oklab, var(--text) 35%, transparent);
}
.switch[aria-checked="true"]::after { background-color: var(--accent); background-position: 100% 0; }

.tag {
  flex: none;
  padding: 0.05em 0.55em;
  border-radius: 1em;
  background: var(--hover);
  color: var(--muted);
  font-size: 0.8em;
  font-weight: 500;
}
.tag.accent { background: color-mix(in oklab, var(--accent) 12%, transparent); color: var(--accent); }
.avatar {
  display: grid;
  flex: none;
  place-items: center;
  width: 2em;
  height: 2em;
  border-radius: 50%;
  background: color-mix(in oklab, var(--ink) 22%, transparent);
  color: color-mix(in oklab, var(--ink) 70%, var(--text));
  font-size: 0.82em;
  font-weight: 600;
}

@media (pointer: coarse) {
  button, .modes button, .task :is(input, select) { min-height: 44px; }
  .icon { width: 44px; }
  /* A phone zooms in on a field with smaller type. */
  .task :is(input, select) { font-size: max(1em, 16px); }
}
@media (forced-colors: active) {
  [aria-selected="true"], [aria-pressed="true"], [aria-checked="true"] {
    outline: 2px solid Highlight;
    outline-offset: -2px;
  }
}
`;
