import { Command, CommanderError } from "commander";
import { causeOf, systemCode } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { TOOLS } from "../tools/registry.js";
import { writesProject } from "../tools/wrapper/tool.js";
import { collect } from "./command.js";
import { addCache } from "./commands/cache.js";
import { addDigest } from "./commands/digest.js";
import { addDoctor } from "./commands/doctor.js";
import { addHooks } from "./commands/hooks.js";
import { addReport } from "./commands/report.js";
import { addSessions } from "./commands/sessions.js";
import { addSetup } from "./commands/setup.js";
import { addToolCommands } from "./commands/tools.js";
import { stripControl, tell } from "./terminal.js";

const EXAMPLES = `
Examples:
  specbrief next                     the brief of the next task
  specbrief search refresh token     the best passages
  specbrief setup claude             register the server with Claude Code

Exit status: 0, 1 for a failure or findings, 2 for wrong usage.`;

export function buildProgram(): Command {
  const program = new Command("specbrief")
    .description(
      "Gives a coding agent just the part of a project's specs that it needs now.\nWith no command it is an MCP server on standard input and output.",
    )
    .version(VERSION)
    .option("--root <dir>", "the project; repeat it for several", collect)
    .option("--allow <dir>", "a folder outside the project that links may lead to", collect)
    .option(
      "--read-only",
      `serve without ${TOOLS.filter(writesProject)
        .map(({ name }) => name)
        .join(", ")}`,
    )
    .option("--tools <a,b>", "serve only these tools")
    .option("--structured", "send typed results as structuredContent too")
    .addHelpText("after", EXAMPLES)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for usage and examples.")
    .configureOutput({ outputError: (text, write) => write(stripControl(text)) })
    .exitOverride();
  for (const add of [addToolCommands, addDigest, addReport, addSessions, addSetup, addDoctor, addHooks, addCache])
    add(program);
  return program;
}

export async function runCommandLine(args: readonly string[]): Promise<void> {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error) => {
    // A reader such as `head` has seen enough.
    if (systemCode(error) === "EPIPE") process.exit();
    tell(`IO_ERROR: The output could not be written: ${causeOf(error)}.`);
    process.exit(1);
  });
  try {
    await buildProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
