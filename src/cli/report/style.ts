import { Html } from "./html.js";

export const STYLE = new Html(`
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1d2126; --soft: #59616b; --rule: #dcdfe3; --accent: #1d5fc2;
  --done: #23804a; --busy: #b26a00; --error: #c0302b; --track: #e4e7ea;
  --PEAK: #e1f3e6; --GOOD: #eff5dc; --DEGRADING: #fdeed3; --POOR: #fbe0de;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14171a; --card: #1d2126; --ink: #e6e9ec; --soft: #a0a9b4; --rule: #343a42; --accent: #82b4ff;
    --done: #4cbd7c; --busy: #eeb04e; --error: #ff8a84; --track: #343a42;
    --PEAK: #193125; --GOOD: #29311b; --DEGRADING: #3a2e17; --POOR: #3d2120;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 64rem; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 16px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.7rem; }
h2 { margin: 0 0 .6rem; font-size: 1.15rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .3rem 0; }
a { color: var(--accent); }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
code { font: .875em ui-monospace, monospace; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.2rem; margin: .4rem 0; }
nav a, summary { padding: .5rem 0; }
summary { cursor: pointer; }
section, .tiles li { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
section { margin-top: 1rem; padding: 1rem; }
ul { margin: 0; padding: 0; list-style: none; }
.soft { color: var(--soft); font-size: .9rem; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .7rem; }
.tiles li { padding: .7rem 1rem; }
.tiles b { display: block; font-size: 1.5rem; }
.row { display: grid; grid-template-columns: minmax(0, 1fr) 12rem 7.5rem; gap: .2rem 1rem; align-items: center; }
.row, .finding, article { padding: .5rem 0; border-top: 1px solid var(--rule); }
.row > :last-child { text-align: right; font-variant-numeric: tabular-nums; }
.bar { display: flex; height: .55rem; border-radius: 1rem; background: var(--track); overflow: hidden; }
.bar .done { background: var(--done); } .bar .busy { background: var(--busy); } .bar .size { background: var(--accent); }
.error { color: var(--error); } .warning { color: var(--busy); } .note { color: var(--soft); }
.ledgers { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 0 1.5rem; }
svg { display: block; width: 100%; max-width: 36rem; height: auto; margin-top: .4rem; }
svg text { fill: var(--soft); font-size: 12px; }
svg path { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
svg circle { fill: var(--accent); }
@media (max-width: 40rem) {
  .row { grid-template-columns: minmax(0, 1fr) 7.5rem; }
  .row > :first-child { grid-column: 1 / -1; }
}
`);
