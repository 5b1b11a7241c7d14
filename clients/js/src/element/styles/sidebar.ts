// The list of versions, and that of the authors.

export const sidebar = `
.connection { display: flex; align-items: center; gap: 0.4em; color: var(--muted); font-size: 0.85em; }
.connection:not(:empty)::before, .person i {
  content: "";
  flex: none;
  width: 0.6em;
  height: 0.6em;
  border-radius: 50%;
  background: var(--ink, var(--muted));
}
.connection.live::before { background: var(--accent); }
.caption {
  display: flex;
  flex: none;
  align-items: center;
  justify-content: space-between;
  gap: 1em;
  padding: 0 1.3em;
  color: var(--muted);
  font-size: 0.88em;
}
.caption h3 { color: var(--text); font-size: 1em; font-weight: 600; }
.filters { padding-top: 0.7em; }

.versions { flex: 1; overflow-y: auto; padding: 0 0.55em 0.6em; scroll-padding: 2.5em 0.6em; }
.versions, [role="listbox"] { outline: 0; }
[role="listbox"]:focus-visible [aria-selected="true"] {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}
.day {
  position: sticky;
  top: 0;
  z-index: 1;
  padding: 0.6em 0.75em 0.4em;
  background: var(--side);
  color: var(--muted);
  font-size: 0.82em;
  font-weight: 500;
}
.day::first-letter { text-transform: uppercase; }
.row {
  position: relative;
  display: grid;
  gap: 0.2em;
  padding: 0.6em 0.65em;
  padding-inline-start: 2em;
  border-radius: var(--radius);
  cursor: pointer;
}
.row:hover { background: var(--hover); }
.row[aria-selected="true"] { background: color-mix(in oklab, var(--accent) 10%, transparent); }
.row::before, .row::after { content: ""; position: absolute; }
.row:not(:last-child)::before {
  inset-block: 1.9em -0.7em;
  inset-inline-start: calc(1em - 0.5px);
  border-inline-start: 1px solid var(--line);
}
.row::after {
  top: 1em;
  inset-inline-start: 0.7em;
  width: 0.6em;
  height: 0.6em;
  box-sizing: border-box;
  border: 1.5px solid;
  border-radius: 50%;
  color: color-mix(in oklab, var(--text) 40%, transparent);
}
.row.named::after { background: currentColor; color: var(--muted); }
.row[aria-selected="true"]::after { color: var(--accent); }
.line, .origin, .person { display: flex; align-items: center; gap: 0.4em; min-width: 0; }
.title { font-weight: 500; }
.named .title { font-weight: 600; }
.title, .person bdi, .author bdi, .origin span {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}
.time { flex: none; margin-inline-start: auto; }
.time, .origin, .people { color: var(--muted); font-size: 0.88em; }
.people { display: flex; flex-wrap: wrap; gap: 0.1em 0.85em; min-width: 0; }
.person svg { width: 0.95em; height: 0.95em; margin-inline: -0.15em; color: var(--ink); }
.hint { padding: 1.5em 0.6em; color: var(--muted); text-align: center; }
.older { width: 100%; margin-top: 0.5em; }

.authors {
  display: flex;
  flex: none;
  flex-direction: column;
  max-height: 36%;
  padding-top: 0.9em;
  border-top: 1px solid var(--line);
}
.shares {
  display: flex;
  flex: none;
  height: 0.4em;
  margin: 0.65em 1.15em 0.4em;
  overflow: hidden;
  border-radius: 1em;
  background: var(--line);
}
.shares i { flex: calc(var(--share) * 1000) 0 0; background: var(--ink); }
.each { overflow-y: auto; padding: 0.2em 0.55em 0.55em; }
.author {
  display: flex;
  justify-content: start;
  gap: 0.6em;
  width: 100%;
  padding: 0 0.6em;
  border: 0;
  background: none;
  font-weight: 400;
  outline-offset: -2px;
}
.author[aria-pressed="true"] { background: color-mix(in oklab, var(--ink) 14%, transparent); }
.share { margin-inline-start: auto; color: var(--muted); font-variant-numeric: tabular-nums; }
`;
