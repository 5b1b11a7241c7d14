// The theme, and where the panel's parts go when it is wide, narrow or a popover.

export const layout = `
:host {
  display: block;
  container-type: inline-size;
  contain-intrinsic-inline-size: 72em;
  max-width: 100%;
  height: 42em;
  font-size: var(--annals-font-size, 0.875rem);
}
:host([hidden]), :host([popover]:not(:popover-open)) { display: none; }
:host([popover]) {
  width: min(80em, 100% - 3em);
  height: min(56em, 100% - 3em);
  place-self: center;
  padding: 0;
  border: 0;
  overflow: visible;
  background: none;
}
:host([popover]) .panel { box-shadow: 0 24px 64px #0004; }
:host::backdrop { background: #0b0d1266; }
@media (width < 46em), (height < 30em) {
  :host([popover]) { width: 100%; height: 100%; }
  :host([popover]) .panel { border: 0; border-radius: 0; }
}

.panel {
  --background: var(--annals-background, light-dark(#fff, #17191d));
  --text: var(--annals-text, light-dark(#1b1d22, #e9eaed));
  --accent: var(--annals-accent, light-dark(#0f6b5c, #5fd0b8));
  --on-accent: var(--annals-on-accent, light-dark(#fff, #0c1f1b));
  --danger: var(--annals-danger, light-dark(#b3261e, #ff9b91));
  --muted: var(--annals-muted, color-mix(in oklab, var(--text) 68%, var(--background)));
  --line: var(--annals-border, color-mix(in oklab, var(--text) 12%, var(--background)));
  --side: var(--annals-sidebar, color-mix(in oklab, var(--text) 2.5%, var(--background)));
  --hover: color-mix(in oklab, var(--text) 6%, transparent);
  --radius: var(--annals-radius, 8px);
  display: flex;
  flex-direction: row-reverse;
  height: 100%;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: calc(var(--radius) * 1.5);
  background: var(--background);
  color: var(--text);
  font-family: var(--annals-font, inherit);
  font-style: normal;
  font-weight: 400;
  line-height: 1.4;
  text-align: start;
}
.panel.alone, .sidebar, .main { display: flex; flex-direction: column; min-width: 0; }
.sidebar {
  flex: none;
  width: 21em;
  border-inline-start: 1px solid var(--line);
  background: var(--side);
}
.main { position: relative; flex: 1; }

.bar {
  display: flex;
  flex: none;
  align-items: center;
  gap: 0.6em;
  min-height: 4.1em;
  padding: 0.5em 1.15em;
  border-bottom: 1px solid var(--line);
}
.bar :is(h2, h3) { font-size: 1.07em; font-weight: 600; }
.bar .close { margin-inline: auto -0.45em; }
.heading { flex: 1; min-width: 0; }
.heading > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.heading p { color: var(--muted); font-size: 0.88em; }
.actions { display: flex; flex-wrap: wrap; justify-content: end; gap: 0.55em; }
.main .bar :is(.back, .close) { display: none; }

.tools, .agent, .task { display: flex; flex: none; align-items: center; gap: 0.7em; }
.tools { justify-content: space-between; padding: 0.7em 1.15em; }
.tools p { color: var(--muted); font-size: 0.88em; }
.tools > div { display: flex; }
.agent {
  margin: 0 1.15em 0.5em;
  min-height: 3em;
  padding: 0.4em 0.45em;
  padding-inline-start: 0.7em;
  border-radius: var(--radius);
  background: color-mix(in oklab, var(--ink) 10%, transparent);
}
.agent p { flex: 1; overflow-wrap: anywhere; }
.task {
  flex-wrap: wrap;
  align-items: end;
  justify-content: end;
  padding: 1em 1.15em;
  border-bottom: 1px solid var(--line);
  background: var(--side);
}
.question, .question label { display: grid; flex: 1 1 20em; gap: 0.35em; min-width: 0; }
.question { overflow-wrap: anywhere; }
.question p { color: var(--muted); }
.question .error, .hint.error { color: var(--danger); }

.notice:not(:empty) {
  position: absolute;
  inset: auto 1em 1.5em;
  z-index: 2;
  display: flex;
  align-items: center;
  gap: 0.5em;
  width: fit-content;
  margin: auto;
  padding: 0.6em 1em;
  border-radius: var(--radius);
  background: var(--text);
  color: var(--background);
  pointer-events: none;
  animation: appear 0.3s 5s reverse forwards;
}
.message {
  display: grid;
  flex: 1;
  place-content: center;
  justify-items: center;
  gap: 1em;
  padding: 2em;
  color: var(--muted);
  text-align: center;
  animation: appear 0.2s 0.3s backwards;
}
@keyframes appear { from { opacity: 0; } }

@container (width < 50em) {
  .sidebar { width: 100%; border: 0; }
  [data-page="list"] .main, [data-page="version"] .sidebar { display: none; }
  .main .bar :is(.back, .close) { display: inline-flex; }
  .main .back { margin-inline-start: -0.55em; }
}
@container (width < 34em) {
  .main .bar { gap: 0.3em; }
  .main .bar :is(.close, .icon-restore, [data-id="name"] span) { display: none; }
  .task .actions { width: 100%; }
  .task .actions button { flex: 1 0 auto; }
}
`;
