import { largest } from "../../base/collections.js";
import { asList, field } from "../../markdown/fields.js";
import { type Need, Tier, type WorkingPhase } from "../../model/conventions.js";
import type { DocumentRef } from "../../model/documents.js";
import type { GuideSource } from "../../model/guide.js";
import type { Layout } from "../../model/layout.js";
import { baseName } from "../../workspace/paths.js";
import { TASK_FILE_NAME, taskFileFormat } from "../formats/task-file.js";
import { readSettings } from "../settings.js";
import { asLoose, slugOf } from "../spec-folders.js";
import { guide } from "../steering.js";

const HOME = "backlog";
const ONE_FILE = `---
id: [As in the file's name]
title: [What it does]
status: To Do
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
  verifier: [["criteria in hand", Tier.core], ["task lines", Tier.required], DOCUMENTS],
};

/** Each task folder, and whether it is archived. */
const TASK_FOLDERS = { tasks: false, drafts: false, completed: true, "archive/tasks": true, "archive/drafts": true };

export const backlog: Layout = {
  id: "Backlog.md",
  markers: [HOME],
  detect: (base) => (base.folder(`${HOME}/tasks`) ?? base.folder(`${HOME}/completed`)) !== undefined,
  scan(base) {
    const home = base.folder(HOME);
    const taskFormat = taskFileFormat(asList(field(readSettings(home, "config.yml")?.fields, "statuses")));
    const filesIn = (path: string): string[] =>
      (home?.folder(path)?.allMarkdown() ?? []).filter((file) => baseName(file).toLowerCase() !== "readme.md");
    const files = Object.entries(TASK_FOLDERS).flatMap(([folder, archived]) =>
      filesIn(folder).map(
        (path): DocumentRef =>
          TASK_FILE_NAME.test(baseName(path))
            ? { path, role: "tasks", archived, taskFormat }
            : { path, role: "other", archived },
      ),
    );
    const documents = files.filter((ref) => ref.taskFormat);
    const guidesIn = (folder: string, kind: GuideSource["kind"]): GuideSource[] =>
      filesIn(folder).map((path) => guide({ path, role: "steering" }, kind));
    return {
      specs: [],
      taskLists: [{ name: HOME, path: home?.path ?? HOME, documents }],
      guides: [...guidesIn("docs", "note"), ...guidesIn("decisions", "decision")],
      loose: [...files.filter((ref) => !ref.taskFormat), ...asLoose(filesIn("milestones"))],
      conventions: {
        designFrom: "task",
        idScope: () => "",
        // A task is known by its number, as a project's prefix can be renamed.
        answersTo: ({ entry }, id) => entry.keys?.[0] === `number ${id.replace(/^[a-z]+-/, "")}`,
        needs: (phase) => NEEDS[phase],
        skeletonOf: () => ONE_FILE,
        placeFor(_role, spec) {
          const names = documents.map(({ path }) => baseName(path)).filter((name) => !name.startsWith("draft"));
          const number = largest(names, (name) => Number(/\d+/.exec(name)?.[0])) + 1;
          const title = slugOf(typeof spec === "string" ? spec.replaceAll("/", " ") : "new task");
          return `${home?.path}/tasks/${names[0]?.split("-")[0] ?? "task"}-${number} - ${title}.md`;
        },
      },
    };
  },
};
