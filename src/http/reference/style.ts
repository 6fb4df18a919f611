export const STYLE = `
:root { color-scheme: light dark; --ink: #1c1f26; --soft: #565d6b; --line: #dfe2e8; --page: #fff; --well: #f4f5f8; --accent: #2449c7; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e8ee; --soft: #a3aab9; --line: #30353f; --page: #14161b; --well: #1d2027; --accent: #93abff; }
}
body { margin: 0; font: 15px/1.55 system-ui, sans-serif; color: var(--ink); background: var(--page); }
nav { box-sizing: border-box; padding: 1.25rem; background: var(--well); }
nav a { display: inline-block; padding: .15rem 1rem .15rem 0; color: inherit; text-decoration: none; }
nav a:hover { text-decoration: underline; }
nav b { display: block; margin-top: .75rem; }
main { max-width: 58rem; padding: 1rem 1.25rem 6rem; overflow-wrap: anywhere; }
@media (min-width: 50rem) {
  nav { position: fixed; inset: 0 auto 0 0; width: 14rem; overflow-y: auto; }
  nav a { display: block; }
  main { margin-left: 15.5rem; }
}
a { color: var(--accent); }
h2 { margin-top: 2.5rem; }
h3 { margin: 1.25rem 0 .25rem; font-size: 1rem; }
code, pre, .type { font: 13px/1.5 ui-monospace, monospace; }
pre { padding: .75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
small, .type, summary span { color: var(--soft); }
details { border-top: 1px solid var(--line); }
details > div { padding: 0 0 1rem 1.1rem; }
summary { padding: .5rem 0; cursor: pointer; }
summary b { display: inline-block; min-width: 3.4rem; color: var(--accent); }
summary span { display: block; margin-left: 1.1rem; }
.fields { margin: .25rem 0; padding-left: 1rem; border-left: 2px solid var(--line); list-style: none; }
.fields li { padding: .15rem 0; }
.fields p { margin: 0; }
`;
