import { basename, isAbsolute, join, resolve } from "node:path";
import type { Command } from "commander";
import which from "which";
import { present, sameItems, sum } from "../../base/collections.js";
import { asFailure, causeOf } from "../../base/errors.js";
import { VERSION } from "../../base/installation.js";
import { parseServerFlags } from "../../base/server-flags.js";
import { count } from "../../base/text.js";
import { cacheFolder, stateFolder } from "../../base/user-files.js";
import {
  CLIENTS,
  claudeProblem,
  type Registration,
  registrationIn,
  serverFlagsIn,
  WORKSPACE_FOLDER,
} from "../../clients/clients.js";
import { JsonFile } from "../../clients/json-file.js";
import { EXECUTABLE, ownLaunch } from "../../clients/launch.js";
import { active } from "../../layouts/inventory.js";
import type { Handshake } from "../../mcp/handshake.js";
import { specOf } from "../../model/spec.js";
import { DOCUMENT_SUMMARY } from "../../model/summary.js";
import { expandHome } from "../../project/roots.js";
import { tryRealPath } from "../../workspace/paths.js";
import { tryStat } from "../../workspace/stamp.js";
import type { Workspace } from "../../workspace/workspace.js";
import { addCommand, onRun, type Run } from "../command.js";
import { describeGuides, examineGuides, type GuideReport } from "./doctor-guides.js";
import { clientFolder } from "./setup.js";

/** The SDK takes up to four seconds to end a command that does not stop by itself. */
const LINGER_MS = 5_000;

interface ProjectReport {
  readonly root: string;
  readonly why: string;
  readonly git: string;
  readonly layouts: {
    layout: string;
    package: string;
    specs: number;
    archived: number;
    tasks: number;
    steering: number;
  }[];
  readonly documents: number;
  readonly guides: GuideReport;
}

interface ClientReport {
  readonly client: string;
  readonly file: string;
  readonly state: "connected" | "not registered" | "not tried" | "failed";
  readonly detail: string;
}

async function examineProject(run: Run, skipped: string[]): Promise<ProjectReport> {
  const { project, found } = await run.open((message) => skipped.push(message));
  const { scopes, guides, documents } = project.inventory;
  await project.prepare(documents, DOCUMENT_SUMMARY);
  const layouts = project.inventory.layouts.map((layout) => {
    const own = scopes.filter((scope) => scope.layout === layout);
    const specs = own.filter(specOf);
    return {
      layout: layout.id,
      package: layout.base,
      specs: active(specs).length,
      archived: specs.length - active(specs).length,
      tasks: sum(own, (scope) => project.tasks(scope).length),
      steering: guides.filter((guide) => guide.layout === layout).length,
    };
  });
  skipped.push(...project.problems);
  const where =
    found.start === found.path ? found.source : `the nearest project above ${found.start} (${found.source})`;
  const git = await project.git?.branch().then((branch) => (branch ? `on ${branch}` : "detached HEAD"), causeOf);
  return {
    root: found.path,
    why: where,
    git: git ?? "not a repository, so drift and commits are left out",
    layouts,
    documents: documents.length,
    guides: await examineGuides(project),
  };
}

/** A registration comes with the repository, so only one that starts this very installation is run unasked. */
function isOwn({ command, args, env }: Registration, root: string): boolean {
  const lead = args.slice(0, args.length - serverFlagsIn(args).length);
  const own = ownLaunch();
  const isNode = command === "node" || tryRealPath(command) === tryRealPath(process.execPath);
  const runsUs = isNode && lead.length === 1 && tryRealPath(lead[0] ?? "") === tryRealPath(EXECUTABLE);
  const isHarmless = Object.keys(env ?? {}).every((name) => name.startsWith("SPECBRIEF_"));
  // Windows looks for a program in the project before it looks on the PATH.
  const isShadowed = [command, ...lead].some((word) => which.sync(join(root, word), { nothrow: true }));
  return isHarmless && !isShadowed && (runsUs || (command === own.command && sameItems(lead, own.args)));
}

function missingFile({ command, args }: Registration, root: string): string | undefined {
  const isThere =
    basename(command) === command ? which.sync(command, { nothrow: true }) : tryStat(resolve(root, command));
  if (!isThere) return command;
  const scripts = args.filter((argument) => isAbsolute(argument) && /\.[cm]?js$/.test(argument));
  const roots = (parseServerFlags(serverFlagsIn(args))?.roots ?? []).filter((path) => !path.includes("$"));
  return [...scripts, ...roots].find((path) => !tryStat(resolve(root, expandHome(path))));
}

async function handshake(registration: Registration, cwd: string): Promise<Handshake> {
  return (await import("../../mcp/handshake.js")).handshake(registration, cwd);
}

const describeHandshake = (result: Handshake): string =>
  result.ok ? `${result.server}, ${count(result.tools, "tool")}, in ${result.milliseconds} ms` : result.problem;

async function examineClient(workspace: Workspace, name: keyof typeof CLIENTS, trusts: boolean): Promise<ClientReport> {
  const client = CLIENTS[name];
  const report = (state: ClientReport["state"], detail: string): ClientReport => ({
    client: client.title,
    file: client.file,
    state,
    detail,
  });
  try {
    const entry = registrationIn(new JsonFile(workspace, client.file), client);
    if (entry === undefined) return report("not registered", `run \`specbrief setup ${name}\``);
    if (entry === null) return report("failed", `its entry has no command; run \`specbrief setup ${name}\``);
    const registration = {
      ...entry,
      args: entry.args.map((argument) => argument.replaceAll(WORKSPACE_FOLDER, workspace.root)),
    };
    const missing = missingFile(registration, workspace.root);
    if (missing) return report("failed", `${missing} does not exist; run \`specbrief setup ${name}\` again`);
    const problem = name === "claude" ? claudeProblem(workspace, entry) : undefined;
    if (problem) return report("failed", `${problem}; run \`specbrief setup ${name}\` again`);
    if (!trusts && !isOwn(registration, workspace.root)) {
      return report(
        "not tried",
        `\`${[entry.command, ...entry.args].join(" ")}\` is not plainly this installation, or sets variables; --trust runs it`,
      );
    }
    const result = await handshake(registration, workspace.root);
    return report(result.ok ? "connected" : "failed", describeHandshake(result));
  } catch (error) {
    return report("failed", asFailure(error).message);
  }
}

function describeProject({ root, why, git, layouts, documents, guides }: ProjectReport): string[] {
  const lines = layouts.map(({ layout, package: base, specs, archived, tasks, steering }) => {
    const counts = present([
      count(specs, "spec"),
      archived > 0 && `${archived} archived`,
      count(tasks, "task"),
      count(steering, "steering document"),
    ]);
    return `  ${layout}${base && ` in ${base}`}: ${counts.join(", ")}`;
  });
  return [
    `Project: ${root}`,
    `  Found from: ${why}`,
    `  Git: ${git}`,
    `Layouts (${count(documents, "document")}):`,
    ...lines,
    ...describeGuides(guides),
  ];
}

export function addDoctor(program: Command): void {
  const command = addCommand(program, "doctor", "Show what specbrief finds here, and test the registrations", [
    "doctor",
    "doctor --root ../shop --json",
  ]);
  onRun(command.option("--trust", "also run a registered command that is not this installation"), async (run) => {
    const skipped: string[] = [];
    const project = await examineProject(run, skipped).catch(asFailure);
    const workspace = await clientFolder(run, () => undefined).catch(() => undefined);
    const clients: ClientReport[] = [];
    for (const name of workspace ? (Object.keys(CLIENTS) as (keyof typeof CLIENTS)[]) : []) {
      clients.push(await examineClient(workspace as Workspace, name, command.opts().trust === true));
    }
    const isTried = clients.some(({ state }) => state === "connected");
    const own = isTried ? undefined : await handshake({ command: process.execPath, args: [EXECUTABLE] }, process.cwd());
    const problem = project instanceof Error ? `${project.code}: ${project.message}` : undefined;
    const ok = !problem && own?.ok !== false && clients.every(({ state }) => state !== "failed");
    if (!ok) process.exitCode = 1;

    const facts = { version: VERSION, node: process.version, cache: cacheFolder(), ledgers: stateFolder() };
    const text = present([
      `specbrief ${VERSION} on Node ${process.version}`,
      ...(project instanceof Error ? [problem] : describeProject(project)),
      `Skipped or doubtful: ${skipped.length === 0 ? "nothing" : skipped.length}`,
      ...skipped.map((message) => `  ${message}`),
      clients.length > 0 && "Clients:",
      ...clients.map(({ client, file, state, detail }) => `  ${client} (${file}): ${state}: ${detail}`),
      own && `This installation: ${own.ok ? "connected" : "failed"}: ${describeHandshake(own)}`,
      `Cache: ${facts.cache}`,
      `Ledgers: ${facts.ledgers}`,
    ]);
    run.show(
      { ok, ...facts, project: problem ? undefined : project, problem, skipped, clients, handshake: own },
      text.join("\n"),
    );
    // A child of a registered command can outlive it, and hold our pipes open.
    setTimeout(() => process.stdout.write("", () => process.exit()), LINGER_MS).unref();
  });
}
