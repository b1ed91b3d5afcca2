import { largest } from "../../../base/collections.js";
import { scalarOf } from "../../../markdown/yaml-places.js";
import { type Need, Tier, type WorkingPhase } from "../../../model/conventions.js";
import { CORE_ROLES, type DocumentRef } from "../../../model/documents.js";
import type { GuideSource } from "../../../model/guide.js";
import type { Layout } from "../../../model/layout.js";
import { baseName } from "../../../workspace/paths.js";
import { USUAL_WORDS } from "../../formats/board.js";
import { type Shelf, TASK_FILE_NAME, taskFileFormat } from "../../formats/task-file.js";
import { asLoose, slugOf } from "../../spec-folders.js";
import { guide } from "../../steering.js";
import { boardConventions } from "./order.js";
import { type BoardSettings, boardSettings, findBoard, HOMES } from "./settings.js";

const NAME = "backlog";
const oneFile = (status: string): string => `---
id: [As in the file's name]
title: [What it does]
status: ${scalarOf(status)}
dependencies: []
---
## Description
[What is wanted, and why.]

## Acceptance Criteria
- [ ] #1 [Something that can be checked.]

## Implementation Plan
1. [A step.]`;

const IN_HAND: Need = ["task in hand", Tier.core];
const DOCUMENTS: Need = ["other steering", Tier.optional];
const NEEDS: Record<WorkingPhase, readonly Need[]> = {
  implementation: [IN_HAND],
  planner: [IN_HAND, DOCUMENTS, ["earlier work", Tier.required]],
  executor: [IN_HAND, DOCUMENTS],
  verifier: [["evidence", Tier.core], ["criteria in hand", Tier.core], ["task lines", Tier.required], DOCUMENTS],
};

const TASK_FOLDERS: readonly { folder: string; shelf: Shelf; archived: boolean }[] = [
  { folder: "tasks", shelf: "tasks", archived: false },
  { folder: "drafts", shelf: "drafts", archived: false },
  { folder: "completed", shelf: "completed", archived: true },
  { folder: "archive/tasks", shelf: "tasks", archived: true },
  { folder: "archive/drafts", shelf: "drafts", archived: true },
];

/** Backlog.md gives the ids of archived tasks out again, so `paths` are the open and the completed ones. */
function nextId(paths: readonly string[], { prefix, idWidth }: BoardSettings): string {
  const ids = paths.flatMap((path) => TASK_FILE_NAME.exec(baseName(path))?.[0] ?? []);
  const number = largest(ids, (id) => Number(/\d+/.exec(id)?.[0])) + 1;
  return `${prefix ?? ids[0]?.split("-")[0] ?? "task"}-${String(number).padStart(idWidth, "0")}`;
}

export const backlog: Layout = {
  id: "Backlog.md",
  markers: HOMES,
  detect: (base) => findBoard(base) !== undefined,
  scan(base) {
    const found = findBoard(base);
    if (!found) return { specs: [] };
    const { home } = found;
    const settings = boardSettings(found.fields);
    const filesIn = (path: string): string[] =>
      (home.folder(path)?.allMarkdown() ?? []).filter((file) => baseName(file).toLowerCase() !== "readme.md");
    const shelves = new Map<string, Shelf>();
    const files = TASK_FOLDERS.flatMap(({ folder, shelf, archived }) => {
      const taskFormat = taskFileFormat(settings.board, shelf);
      return filesIn(folder).map((path): DocumentRef => {
        shelves.set(path, shelf);
        return TASK_FILE_NAME.test(baseName(path))
          ? { path, role: "tasks", archived, taskFormat }
          : { path, role: "other", archived };
      });
    });
    const numbered = [...filesIn("tasks"), ...filesIn("completed")];
    const guidesIn = (folder: string, kind: GuideSource["kind"]): GuideSource[] =>
      filesIn(folder).map((path) => guide({ path, role: "steering" }, kind));
    return {
      folders: [home.path],
      specs: [],
      taskLists: [{ name: NAME, path: home.path, documents: files.filter((ref) => ref.taskFormat) }],
      guides: [...guidesIn("docs", "note"), ...guidesIn("decisions", "decision")],
      loose: [...files.filter((ref) => !ref.taskFormat), ...asLoose(filesIn("milestones"))],
      conventions: {
        ...boardConventions(settings, ({ path }) => shelves.get(path) ?? "tasks"),
        designFrom: "task",
        idScope: () => "",
        // A task is known by its number, as a project's prefix can be renamed.
        answersTo: ({ entry }, id) => entry.keys?.[0] === `number ${id.replace(/^[a-z]+-/, "")}`,
        needs: (phase) => NEEDS[phase],
        skeletonOf: (name) =>
          CORE_ROLES.some((role) => role === name)
            ? oneFile(settings.board.words.pending ?? USUAL_WORDS.pending)
            : undefined,
        placeFor(_role, spec) {
          const title = slugOf(typeof spec === "string" ? spec.replaceAll("/", " ") : "new task");
          return `${home.path}/tasks/${nextId(numbered, settings)} - ${title}.md`;
        },
      },
    };
  },
};
