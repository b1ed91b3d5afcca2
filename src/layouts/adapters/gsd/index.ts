import { getOrAdd, present } from "../../../base/collections.js";
import { sortNaturally, withoutPadding } from "../../../base/text.js";
import type { LimitName } from "../../../config/config.js";
import { MarkdownDocument } from "../../../markdown/document.js";
import type { Conventions } from "../../../model/conventions.js";
import { type DocumentRef, type Role, type SizeLimit, withRole } from "../../../model/documents.js";
import type { Layout, LayoutScan } from "../../../model/layout.js";
import type { SpecSource } from "../../../model/spec.js";
import { baseName } from "../../../workspace/paths.js";
import type { Folder } from "../../../workspace/scan.js";
import { PLAN, planId, summaryPathOf } from "../../formats/plan.js";
import { asLoose, byRole, leadingNumber, numberedSlug, slugOf } from "../../spec-folders.js";
import { guide } from "../../steering.js";
import { gsdConventions, type Records } from "./conventions.js";
import { type Milestone, parseRoadmap, type Roadmap } from "./roadmap.js";

const HOME = ".planning";
const HANDOFF = ".continue-here.md";

const limit = (name: LimitName, most: number, remedy: string): SizeLimit => ({ name, most, remedy });

const LINE_LIMITS: Record<string, SizeLimit> = {
  PROJECT: limit("PROJECT", 500, "Move shipped requirements and old decisions to milestones/."),
  REQUIREMENTS: limit("REQUIREMENTS", 1_000, "Archive the requirements of shipped milestones in milestones/."),
  ROADMAP: limit("ROADMAP", 800, "Archive shipped phases in milestones/."),
  STATE: limit("STATE", 300, "Keep the current position, and move past decisions to PROJECT.md."),
  CONTEXT: limit("CONTEXT", 400, "Keep the decisions, and move the discussion out or split the phase."),
  RESEARCH: limit("RESEARCH", 500, "Keep the findings, and move long examples out."),
  PLAN: limit("PLAN", 200, "Split it into smaller plans."),
  SUMMARY: limit("SUMMARY", 300, "Keep what was built and decided, and drop the logs."),
};
const RESEARCH_FOLDER = {
  ...limit("researchFolder", 2_000, "Archive the research of shipped milestones."),
  shared: true,
};
const TASKS_A_PLAN = limit("tasksPerPlan", 3, "Split it into plans of two or three tasks.");

const PHASE_ROLES: Record<string, Role> = {
  CONTEXT: "requirements",
  RESEARCH: "design",
  "UI-SPEC": "design",
  PATTERNS: "reference",
  PLAN: "tasks",
  SUMMARY: "summary",
};
const TOP_ROLES: Record<string, Role> = { PROJECT: "product", STATE: "state" };
const CODEBASE_ROLES: Record<string, Role> = { STACK: "tech", STRUCTURE: "structure" };

const stemOf = (path: string): string => baseName(path).slice(0, -3).toUpperCase();

function handoffIn(folder: Folder): DocumentRef[] {
  return present([folder.file(HANDOFF)]).map((path) => ({ path, role: "handoff" }));
}

function phaseDocuments(folder: Folder, archived: boolean): DocumentRef[] {
  const documents = folder.allMarkdown().map((path): DocumentRef => {
    const kind = /(?:^|-)(CONTEXT|RESEARCH|UI-SPEC|PATTERNS|PLAN|SUMMARY)$/.exec(stemOf(path))?.[1] ?? "";
    const ref = { path, role: PHASE_ROLES[kind] ?? "other", archived, lineLimit: LINE_LIMITS[kind] };
    const key = `plan ${withoutPadding(planId(path))}`;
    if (kind === "SUMMARY") return { ...ref, records: { key, number: /-(\d+)$/.exec(key)?.[1] } };
    return kind === "PLAN" ? { ...ref, taskFormat: PLAN, taskLimit: TASKS_A_PLAN } : ref;
  });
  return [...byRole(documents), ...handoffIn(folder)];
}

function phaseSpec(
  records: Records,
  folder: Folder,
  archived: boolean,
  roadmap?: Roadmap,
  milestones?: readonly Milestone[],
): SpecSource {
  const documents = phaseDocuments(folder, archived);
  const existing = new Set(documents.map(({ path }) => path.toLowerCase()));
  const plans = withRole(documents, "tasks").map(({ path }) => {
    const done = existing.has(summaryPathOf(path).toLowerCase());
    const ticked = !done && roadmap?.tickedPlans.has(withoutPadding(planId(path)));
    const passedOver = ticked ? `the roadmap ticks plan ${planId(path)}, but it has no SUMMARY` : undefined;
    records.plans.set(path, { status: done ? "done" : "pending", passedOver });
    return done || ticked;
  });
  if (milestones) records.milestones.set(folder.path, milestones);
  const number = milestones && leadingNumber(folder.name);
  const isDone = documents.some(({ role }) => role === "summary") || roadmap?.finished.has(number ?? "") === true;
  const finished = archived || (plans.every(Boolean) && (plans.length > 0 || isDone));
  return { name: folder.name, path: folder.path, kind: "phase", archived, documents, number, finished };
}

const padded = (number: string): string => number.replace(/^\d(?!\d)/, "0$&");

/** The phases that only the roadmap knows. Those that shipped count as archived. */
function plannedPhases(home: Folder, roadmap: Roadmap, existing: readonly SpecSource[]): SpecSource[] {
  const [anywhere, active] = [existing, existing.filter((spec) => !spec.archived)].map(
    (specs) => new Set(specs.map((spec) => spec.number)),
  );
  return [...roadmap.phases.values()].flatMap(({ number, title }): SpecSource[] => {
    const finished = roadmap.finished.has(number);
    if ((finished ? anywhere : active)?.has(number)) return [];
    const name = `${padded(number)}-${slugOf(title.replaceAll("/", " "))}`;
    const path = `${home.path}/phases/${name}`;
    return [{ name, path, kind: "phase", documents: [], number, finished, archived: finished }];
  });
}

function milestonesOf(files: readonly DocumentRef[]): Map<string, Milestone> {
  const milestones = new Map<string, { roadmap?: DocumentRef; requirements?: DocumentRef }>();
  for (const ref of files) {
    const [, version, kind] = /^(?:(.+)-)?(ROADMAP|REQUIREMENTS)$/.exec(stemOf(ref.path)) ?? [];
    if (kind) getOrAdd(milestones, version ?? "", () => ({}))[kind === "ROADMAP" ? "roadmap" : "requirements"] = ref;
  }
  return milestones;
}

function placeFor(home: Folder, specs: readonly SpecSource[]): Conventions["placeFor"] {
  return (role, spec) => {
    const folder = typeof spec === "string" ? `${home.path}/phases/${numberedSlug(spec, specs, 2)}` : spec.path;
    const number = /^[\d.]+/.exec(baseName(folder))?.[0] ?? "01";
    const plans = typeof spec === "string" ? 0 : spec.documents.filter((ref) => ref.taskFormat).length;
    const names = { requirements: "CONTEXT", design: "RESEARCH", tasks: `${padded(String(plans + 1))}-PLAN` };
    return `${folder}/${number}-${names[role]}.md`;
  };
}

function scanHome(home: Folder): LayoutScan {
  const records: Records = { plans: new Map(), milestones: new Map() };
  const top = home
    .markdown()
    .map(
      (path): DocumentRef => ({ path, role: TOP_ROLES[stemOf(path)] ?? "other", lineLimit: LINE_LIMITS[stemOf(path)] }),
    );
  const archive = home.folder("milestones");
  const archivedFiles = asLoose(archive?.markdown() ?? [], true);
  const current = milestonesOf(top).get("") ?? {};
  const past = milestonesOf(archivedFiles);
  const anyMilestone = [
    current,
    ...sortNaturally(past, ([version]) => `${version}.0`).map(([, milestone]) => milestone),
  ];
  const text = home.read("ROADMAP.md");
  const roadmap = text && parseRoadmap(new MarkdownDocument(text.path, text.text));

  const active = (home.folder("phases")?.subfolders() ?? []).map((folder) =>
    phaseSpec(records, folder, false, roadmap, anyMilestone),
  );
  const quick = (home.folder("quick")?.subfolders() ?? []).map((folder) => phaseSpec(records, folder, false));
  const looseArchived: DocumentRef[] = [];
  const archivedPhases = (group: Folder, own: Milestone | undefined): SpecSource[] => {
    for (const ref of asLoose(group.markdown(), true)) looseArchived.push(ref);
    return group
      .subfolders()
      .flatMap((folder) =>
        /^\d/.test(folder.name)
          ? phaseSpec(records, folder, true, undefined, own ? [own] : anyMilestone)
          : archivedPhases(folder, own),
      );
  };
  const archived = (archive?.subfolders() ?? []).flatMap((group) =>
    archivedPhases(group, past.get(group.name.toUpperCase().replace(/-PHASES$/, ""))),
  );
  const planned = roadmap ? plannedPhases(home, roadmap, [...active, ...archived]) : [];
  for (const { path } of planned) records.milestones.set(path, anyMilestone);
  const specs = [...sortNaturally([...active, ...planned], (spec) => spec.name), ...quick, ...archived];

  const others = home.subfolders().flatMap((folder) => {
    if (/^(?:phases|quick)$/i.test(folder.name)) return asLoose(folder.markdown());
    if (/^(?:milestones|codebase)$/i.test(folder.name)) return [];
    const lineLimit = folder.name.toLowerCase() === "research" ? RESEARCH_FOLDER : undefined;
    return asLoose(folder.allMarkdown()).map((ref) => ({ ...ref, lineLimit }));
  });
  const codebase = (home.folder("codebase")?.allMarkdown() ?? []).map(
    (path): DocumentRef => ({ path, role: CODEBASE_ROLES[stemOf(path)] ?? "steering" }),
  );
  const state = top.find(({ role }) => role === "state");
  return {
    specs,
    guides: [...withRole(top, "product"), ...codebase].map((ref) => guide(ref)),
    loose: [
      ...top.filter(({ role }) => role !== "product"),
      ...handoffIn(home),
      ...others,
      ...archivedFiles,
      ...looseArchived,
    ],
    conventions: { ...gsdConventions(home.path, records, state), placeFor: placeFor(home, specs) },
  };
}

export const gsd: Layout = {
  id: "GSD",
  markers: [HOME],
  detect: (base) => base.folder(HOME) !== undefined,
  scan(base) {
    const home = base.folder(HOME);
    return home ? scanHome(home) : { specs: [] };
  },
};
