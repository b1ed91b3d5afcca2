import { Argument, type Command } from "commander";
import { SpecbriefError } from "../../base/errors.js";
import { compact, count, listSome } from "../../base/text.js";
import { stateFolder } from "../../base/user-files.js";
import { ambiguous } from "../../project/names.js";
import { describeStats, listed, timelineLine } from "../../reply/ledger-lines.js";
import { bandOf, isOfProject, peakOf, type StoredLedger, totalsOf } from "../../tracking/format.js";
import { ledgerStats } from "../../tracking/stats.js";
import { loadLedgers, removeLedgers } from "../../tracking/store.js";
import { addCommand, onRun, type Run } from "../command.js";
import { writeOut } from "../out-file.js";
import { ROOM } from "../report/chart.js";
import { printJson, printStyled, stripControl, tell, warn } from "../terminal.js";

/** No ledger, or the start of one. */
const EXPORTED = /^\[\]\s*$|^[[{](?=.*"startedAt":).*"savedAt":/s;

/** By its id, a part of that, or `latest`. */
function findLedger(ledgers: readonly StoredLedger[], wanted = "latest"): StoredLedger {
  const found = wanted === "latest" ? ledgers.slice(0, 1) : ledgers.filter(({ id }) => id.includes(wanted));
  if (found.length > 1)
    throw ambiguous(
      wanted,
      found.map(({ id }) => id),
    );
  if (found[0]) return found[0];
  const known =
    ledgers.length > 0
      ? `There is: ${listSome(
          ledgers.map(({ id }) => id),
          5,
        )}.`
      : `None is saved in ${stateFolder()}.`;
  throw new SpecbriefError("NOT_FOUND", `No ledger is called "${wanted}". ${known}`);
}

async function list(run: Run, ledgers: readonly StoredLedger[]): Promise<void> {
  const sessions = ledgers.map((ledger) => {
    const { id, project, startedAt, savedAt, calls, tokens, window } = ledger;
    return { id, project, startedAt, savedAt, calls, tokens, band: bandOf(peakOf(ledger), window) };
  });
  if (run.json || sessions.length === 0) {
    run.show(
      { folder: stateFolder(), sessions },
      `No ledger is saved in ${stateFolder()}. A server saves one once it has answered a call.`,
    );
    return;
  }
  const rows = sessions.map(({ id, calls, tokens, band, project }) =>
    [id, String(calls), compact(tokens), ROOM[band], project ?? ""].map(stripControl),
  );
  const { table } = await import("../columns.js");
  printStyled(table(["Ledger", "Calls", "Tokens", "At its fullest", "Project"], rows));
}

function describe(ledger: StoredLedger): string {
  const { id, project, startedAt, calls, tokens, periods, entries } = ledger;
  const kept = entries.length < calls ? ` The last ${entries.length} calls:` : "";
  const head = `Ledger ${id}, project ${project ?? "none"}, from ${startedAt}.\n${count(calls, "call")} and ${compact(tokens)} tokens in ${count(periods, "period")}.${kept}`;
  const totals = totalsOf(ledger).map(
    ({ path, sent, direct }) =>
      `${path} ${compact(sent + direct)}${direct > 0 ? `, ${compact(direct)} of them read directly` : ""}`,
  );
  return [head, ...entries.map(timelineLine), ...listed("Tokens by file:", totals)].join("\n");
}

function exportTo(out: string | undefined, data: unknown): void {
  if (out === undefined) {
    printJson(data);
    return;
  }
  writeOut(out, { name: "ledgers.json", text: `${JSON.stringify(data, null, 2)}\n`, mode: 0o600, earlier: EXPORTED });
  tell(`Wrote ${out}`);
}

export function addSessions(program: Command): void {
  const command = addCommand(
    program,
    "sessions",
    "List, show, export or clear the saved ledgers (all, or those of --root), or sum up the project's",
    ["sessions", "sessions show latest", "sessions stats", "sessions export --out ledgers.json", "sessions clear"],
  )
    .addArgument(
      new Argument("[action]", "what to do").choices(["list", "show", "stats", "export", "clear"]).default("list"),
    )
    .argument("[id]", 'a ledger\'s id, a part of it, or "latest" (export and clear take all without it)')
    .option("--out <file>", "for export: write to this file");
  onRun(command, async (run) => {
    const [action, id] = command.processedArgs as [string, string | undefined];
    const root = run.roots.length > 0 ? (await run.open()).project.workspace.root : undefined;
    const ledgers = loadLedgers(action === "clear" ? () => undefined : warn).filter(
      (ledger) => !root || isOfProject(ledger, root),
    );
    if (action === "list") await list(run, ledgers);
    else if (action === "stats") {
      const stats = ledgerStats((await run.open()).project, id === undefined ? ledgers : [findLedger(ledgers, id)]);
      run.show(stats, describeStats(stats));
    } else if (action === "show") {
      const ledger = findLedger(ledgers, id);
      run.show(ledger, describe(ledger));
    } else if (action === "export") exportTo(command.opts().out, id === undefined ? ledgers : findLedger(ledgers, id));
    else {
      const chosen = id !== undefined ? [findLedger(ledgers, id)] : root ? ledgers : undefined;
      const removed = removeLedgers(chosen?.map((ledger) => ledger.id));
      run.show({ removed }, `Removed ${count(removed, "ledger")}.`);
    }
  });
}
