import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, Option } from "commander";
import { causeOf } from "../../base/errors.js";
import { type ArgumentSchema, inputSchema } from "../../tools/arguments.js";
import { checkSpecs, renderFindings } from "../../tools/check-specs.js";
import { getPhaseContext } from "../../tools/get-phase-context.js";
import { getSpec } from "../../tools/get-spec.js";
import { getSpecContext } from "../../tools/get-spec-context.js";
import { getSteeringContext } from "../../tools/get-steering-context.js";
import { getTask } from "../../tools/get-task.js";
import { getTemplateContext } from "../../tools/get-template-context.js";
import { invoke, type Success } from "../../tools/invoke.js";
import { listSpecs } from "../../tools/list-specs.js";
import { listTasks } from "../../tools/list-tasks.js";
import { searchSpecs } from "../../tools/search-specs.js";
import type { Tool } from "../../tools/tool.js";
import { updateTask } from "../../tools/update-task.js";
import { markNewPeriod } from "../../tracking/store.js";
import { addCommand, collect, onRun, type Run } from "../command.js";
import { fail, isRich, print, printJson, printStyled, tell, warn } from "../terminal.js";
import { highlighted, specsTable, tasksTable } from "../views.js";

type Values = Record<string, unknown>;

interface ToolCommand {
  readonly name: string;
  readonly description: string;
  readonly tool: Tool;
  /** The tool's arguments that are given by position, as commander writes them. The others become options. */
  readonly positions: readonly string[];
  readonly examples: readonly string[];
  /** Options of the command's own. */
  readonly flags?: Record<string, string>;
  /** An argument that `adapt` supplies. */
  readonly supplied?: string;
  adapt?(args: Values): Values;
  table?(result: Values): string | undefined;
  text?(result: Values): string;
  after?(outcome: Success, options: Values): void;
}

export const ARGUMENT_HELP: Record<string, string> = {
  archived: "add archived specs and their tasks",
  branch: "only the tasks of this git branch",
  caches: "also empty the caches",
  check: "only this check",
  cursor: "where to go on, from the previous reply",
  file: "list the specs that govern this source file",
  files: "source paths whose conditional steering is added",
  full_details: "add descriptions, notes, references, branches, commits and generated prompts",
  keep_files: "documents that stay in the ledger",
  limit: "the most items to give",
  maxTokens: "the ceiling for the reply, 50 or more",
  name: "a spec's name or a document's path",
  outline: "give headings and line ranges only",
  phase: "the phase or role",
  projectPath: "the project, where it is not the server's own",
  query: 'keywords, a question, an identifier or a "quoted phrase"',
  rev: 'the rev of an earlier reply: gives "unchanged" if it still holds',
  section: "a heading, a requirement id, or lines such as design.md:10-40",
  since: 'for drift: a number of commits (default 5), a git ref, or "all"',
  spec: "only this spec",
  specName: "the spec's name",
  status: "a task status",
  task_id: "SPEC#ID, or a bare id that is unique",
  template: "the document to write",
  templateType: "the template's type",
};

const COMMANDS: readonly ToolCommand[] = [
  {
    name: "next",
    description: "Show the brief of the next task",
    tool: getTask,
    positions: ["[spec]"],
    supplied: "task_id",
    examples: ["next", "next auth --max-tokens 800"],
    adapt: ({ spec, ...rest }) => ({ ...rest, task_id: spec ? `${spec}#next` : "next" }),
  },
  {
    name: "task",
    description: "Show one task's brief",
    tool: getTask,
    positions: ["<task_id>"],
    examples: ["task 'auth#2.1'", "task T012 --full-details"],
  },
  {
    name: "tasks",
    description: "List tasks",
    tool: listTasks,
    positions: ["[spec]"],
    examples: ["tasks", "tasks auth --status pending"],
    table: tasksTable,
  },
  {
    name: "update",
    description: "Set a task's status",
    tool: updateTask,
    positions: ["<task_id>", "<status>"],
    examples: ["update 'auth#2.1' done"],
  },
  {
    name: "search",
    description: "Find the best passages",
    tool: searchSpecs,
    positions: ["<query...>"],
    examples: ["search how are retries limited", "search refreshToken --spec auth"],
    adapt: ({ query, ...rest }) => ({ ...rest, query: Array.isArray(query) ? query.join(" ") : query }),
  },
  {
    name: "specs",
    description: "List specs, or those that govern a file",
    tool: listSpecs,
    positions: ["[file]"],
    examples: ["specs --archived", "specs --file src/auth/session.ts"],
    table: specsTable,
  },
  {
    name: "spec",
    description: "Read a spec, a document or a section",
    tool: getSpec,
    positions: ["<name>", "[section]"],
    examples: ["spec auth --outline", "spec auth --section 2.1"],
  },
  {
    name: "context",
    description: "Show a spec's requirements, design and tasks",
    tool: getSpecContext,
    positions: ["<specName>"],
    examples: ["context auth --max-tokens 4000"],
  },
  {
    name: "steering",
    description: "Show the steering documents",
    tool: getSteeringContext,
    positions: ["[files...]"],
    examples: ["steering", "steering src/ui/button.tsx"],
  },
  {
    name: "template",
    description: "Print a template",
    tool: getTemplateContext,
    positions: ["<template>"],
    examples: ["template design", "template subsystem > docs/specs/billing.md"],
    text: ({ content }) => String(content),
  },
  {
    name: "phase",
    description: "Show what a phase or role needs",
    tool: getPhaseContext,
    positions: ["<phase>", "[specName]"],
    examples: ["phase resume", "phase design auth"],
    flags: { "--new-period": "for a client's hook: tell running servers that the context was cleared" },
    after({ root }, { newPeriod }) {
      try {
        if (newPeriod && root) markNewPeriod(root);
      } catch (error) {
        warn(`No new ledger period was started: ${causeOf(error)}.`);
      }
    },
  },
  {
    name: "check",
    description: "Check for drift, gaps in coverage and lint",
    tool: checkSpecs,
    positions: ["[check]"],
    examples: ["check", "check drift --since origin/main --strict"],
    flags: { "--strict": "fail on warnings too" },
    text: (result) => renderFindings(checkSpecs.result.parse(result), true),
    after({ result }, { strict }) {
      const { findings } = checkSpecs.result.parse(result);
      if (findings.some(({ severity }) => severity === "error" || (strict && severity === "warning")))
        process.exitCode = 1;
    },
  },
];

const nameOf = (position: string): string => position.replace(/[<>[\].]/g, "");

/** A path typed in a subfolder is relative to it, where it or its folder is there. */
function fromHere(path: string): string {
  return existsSync(path) || (dirname(path) !== "." && existsSync(dirname(path))) ? resolve(path) : path;
}

function helpFor(name: string, schema: ArgumentSchema | undefined): string {
  return `${ARGUMENT_HELP[name]}${schema?.enum ? `: ${schema.enum.join(", ")}` : ""}`;
}

function optionFor(name: string, schema: ArgumentSchema): Option {
  const flag = `--${name.replace(/_|(?=[A-Z])/g, "-").toLowerCase()}`;
  const option = new Option(
    schema.type === "boolean" ? flag : `${flag} <${schema.type === "integer" ? "n" : "value"}>`,
    helpFor(name, schema),
  );
  return schema.type === "array" ? option.argParser(collect) : option;
}

function showOutcome(run: Run, entry: ToolCommand, { result, body, text }: Success, forAgent: boolean): void {
  // A hook passes on only stdout, and the agent should see the warnings too.
  if (!forAgent) for (const message of result.warnings ?? []) tell(`Warning: ${message}`);
  const plain = forAgent ? text : (entry.text?.(result) ?? body);
  if (run.json) printJson(result);
  else if (isRich) printStyled(entry.table?.(result) ?? highlighted(plain));
  else print(plain);
  if (!run.json && typeof result.rev === "string" && !result.unchanged) print(`rev: ${result.rev}`);
}

function addToolCommand(program: Command, entry: ToolCommand): void {
  const { properties } = inputSchema(entry.tool);
  const command = addCommand(program, entry.name, entry.description, entry.examples);
  for (const position of entry.positions)
    command.argument(position, helpFor(nameOf(position), properties[nameOf(position)]));
  const taken = [
    "projectPath",
    entry.supplied,
    ...entry.positions.filter((position) => position.startsWith("<")).map(nameOf),
  ];
  const options = Object.entries(properties)
    .filter(([name]) => !taken.includes(name))
    .map(([name, schema]) => [name, optionFor(name, schema)] as const);
  for (const [, option] of options) command.addOption(option);
  for (const [flag, help] of Object.entries(entry.flags ?? {})) command.option(flag, help);

  onRun(command, async (run) => {
    const given = command.opts();
    const args: Values = Object.fromEntries(options.map(([name, option]) => [name, given[option.attributeName()]]));
    for (const [index, position] of entry.positions.entries()) {
      const value: unknown = command.processedArgs[index];
      const earlier = args[nameOf(position)];
      args[nameOf(position)] =
        Array.isArray(value) && Array.isArray(earlier) ? [...earlier, ...value] : (value ?? earlier);
    }
    if (run.roots.length === 0 && args.file) args.file = fromHere(String(args.file));
    if (run.roots.length === 0 && Array.isArray(args.files)) args.files = args.files.map(fromHere);
    const outcome = await invoke(run.engine, entry.tool, entry.adapt?.(args) ?? args, {
      progress: run.progress.update,
      patient: true,
    });
    run.progress.clear();
    // A hook may be set up before the first spec, and then has nothing to say.
    if (!outcome.ok && outcome.code === "NO_PROJECT" && given.newPeriod) return;
    if (!outcome.ok) {
      const usage = new RegExp(`${entry.tool.name} takes .*`);
      return fail({
        ...outcome,
        text: outcome.text.replace(usage, "Add --help for usage.").replace("Pass projectPath", "Pass --root DIR"),
      });
    }
    showOutcome(run, entry, outcome, given.newPeriod === true);
    entry.after?.(outcome, given);
  });
}

export function addToolCommands(program: Command): void {
  for (const entry of COMMANDS) addToolCommand(program, entry);
}
