import { spawn } from "node:child_process";
import { dirname } from "node:path";
import type { Command } from "commander";
import { causeOf } from "../../base/errors.js";
import { addCommand, onRun } from "../command.js";
import { writeOut } from "../out-file.js";
import { gatherReport } from "../report/data.js";
import { reportPage } from "../report/page.js";
import { warn } from "../terminal.js";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };
/** An opener that is still running after this has started a browser. */
const OPENER_WAIT_MS = 1_500;

/** Resolves to why it could not be opened, if so. */
function openInBrowser(path: string): Promise<string | undefined> {
  const opener = OPENERS[process.platform] ?? "xdg-open";
  const child = spawn(opener, [path], { cwd: dirname(process.execPath), detached: true, stdio: "ignore" });
  child.unref();
  let timer: NodeJS.Timeout;
  return new Promise<string | undefined>((done) => {
    timer = setTimeout(() => done(undefined), OPENER_WAIT_MS);
    child.on("error", (error) => done(`${opener} could not be started: ${causeOf(error)}`));
    // Explorer exits with 1 when all is well.
    child.on("exit", (status) =>
      done(status === 0 || process.platform === "win32" ? undefined : `${opener} found no browser`),
    );
  }).finally(() => clearTimeout(timer));
}

export function addReport(program: Command): void {
  const command = addCommand(program, "report", "Write an HTML report on progress, checks and token use", [
    "report --open",
    "report --out specs.html",
  ])
    .option("--out <file>", "where to write it (default: a temporary folder)")
    .option("--open", "open it in the browser");
  onRun(command, async (run) => {
    const { out, open } = command.opts<{ out?: string; open?: boolean }>();
    const warnings: string[] = [];
    const { project } = await run.open((message) => warnings.push(message));
    const data = await gatherReport(project, warnings);
    const path = writeOut(out, { name: "report.html", text: reportPage(data) });
    run.show({ path, ...data, ledgers: data.ledgers.map(({ id }) => id) }, path);
    for (const message of data.warnings) warn(message);
    const problem = open ? await openInBrowser(path) : undefined;
    if (problem) warn(`${problem}. Open the file yourself.`);
  });
}
