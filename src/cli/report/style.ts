import { Html } from "./html.js";

export const STYLE = new Html(`
:root {
  color-scheme: light dark;
  --page: #f6f6f3; --card: #fff; --ink: #1d2126; --soft: #59616b; --rule: #e2e4e7; --accent: #1d5fc2;
  --done: #1f7543; --busy: #8f5500; --error: #b82c27; --track: #eceef0;
  --PEAK: #e1f3e6; --GOOD: #eff5dc; --DEGRADING: #fdeed3; --POOR: #fbe0de;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14171a; --card: #1d2126; --ink: #e6e9ec; --soft: #a0a9b4; --rule: #343a42; --accent: #82b4ff;
    --done: #4cbd7c; --busy: #eeb04e; --error: #ff8a84; --track: #2d333a;
    --PEAK: #193125; --GOOD: #29311b; --DEGRADING: #3a2e17; --POOR: #3d2120;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 70rem; padding: 1.75rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.8rem; letter-spacing: -.02em; }
h2 { margin: 0 0 .6rem; font-size: 1.15rem; }
h3 { margin: 1rem 0 .3rem; font-size: .95rem; }
h4 { margin: .5rem 0 0; font-size: .9rem; }
p { margin: .15rem 0; }
ul { margin: 0; padding: 0; list-style: none; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px; }
:target { scroll-margin-top: 3rem; }
code { font: .82rem ui-monospace, monospace; }
nav { display: flex; flex-wrap: wrap; gap: 0 1.3rem; margin-top: .3rem; }
nav a, summary { padding: .5rem 0; }
summary { cursor: pointer; color: var(--soft); border-top: 1px solid var(--rule); }
section, .tiles li, .calm { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
section, .calm { margin-top: .9rem; padding: 1rem 1.2rem; }
.soft { color: var(--soft); font-size: .85rem; font-weight: 400; }
.more { white-space: nowrap; }
.lead { margin-bottom: .7rem; }
.calm, .done { color: var(--done); } .error { color: var(--error); } .warning { color: var(--busy); }
.busy { color: var(--accent); } .note { color: var(--soft); }
.chip { display: inline-block; color: var(--ink); margin: 1px 0; padding: .05rem .4rem; border-radius: 5px; background: var(--track); }
.badge { display: inline-block; min-width: 2.4rem; padding: .1rem .4rem; border-radius: 1rem; background: var(--track);
  font-weight: 700; text-align: center; white-space: nowrap; }
.badge.error { background: var(--POOR); } .badge.warning { background: var(--DEGRADING); }
.tag { margin-right: .3rem; font-size: .75rem; font-weight: 700; letter-spacing: .03em; text-transform: uppercase; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .7rem; margin-top: .9rem; }
.tiles li { padding: .7rem 1.2rem; }
.tiles b { display: block; font-size: 1.45rem; }
.concern, .row, .finding, .tally, tbody { padding: .5rem 0; border-top: 1px solid var(--rule); }
.concern { display: grid; grid-template-columns: 3rem 21rem minmax(0, 1fr); gap: .2rem .7rem; align-items: baseline; }
.concern a { font-weight: 600; }
.row { display: grid; grid-template-columns: minmax(0, 1fr) 11rem 8rem; gap: 0 1rem; align-items: baseline; }
.below { grid-column: 1 / -1; font-size: .9rem; }
.tally { display: flex; justify-content: space-between; gap: 1rem; padding: .35rem 0; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bar { display: flex; height: .55rem; border-radius: 1rem; background: var(--track); overflow: hidden; }
.bar span { background: currentColor; } .bar .size { color: var(--accent); }
.group > summary { color: var(--ink); }
.group > div { padding: 0 0 .6rem 1.1rem; }
.cause { font-weight: 600; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .5rem .9rem 0 0; text-align: left; vertical-align: top; }
thead th, td.remarks { padding: 0 .9rem .4rem 0; vertical-align: bottom; }
thead th { color: var(--soft); font-size: .8rem; font-weight: 600; }
th.folders { width: 42%; } th.age { width: 8rem; } th.number { width: 5.2rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: 0 2.5rem; }
.columns > :empty { display: none; }
svg { display: block; width: 100%; max-width: 32rem; height: auto; margin: .4rem 0; }
svg text { fill: var(--soft); font-size: 10px; }
svg path { fill: none; stroke: var(--accent); stroke-width: 2; stroke-linejoin: round; }
svg circle { fill: var(--accent); }
@media (max-width: 48rem) {
  section { padding: .9rem; }
  .concern { grid-template-columns: 3rem minmax(0, 1fr); }
  .concern > div { grid-column: 2; }
  .row { grid-template-columns: minmax(0, 1fr) 8rem; }
  .row > :first-child { grid-column: 1 / -1; }
  thead, td:empty { display: none; }
  table, tbody, tr, th, td { display: block; }
  td.age, td.number:not(:empty) { display: inline-block; margin-right: .9rem; }
  td.age:empty { display: none; }
  table { margin-top: .5rem; }
  nav a { padding: .3rem 0; }
  th, td, td.number { padding: .1rem 0; text-align: left; }
  td[data-title]::before { content: attr(data-title) ": "; color: var(--soft); font-size: .85rem; }
}
`);
