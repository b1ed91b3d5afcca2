import { largest } from "../../base/collections.js";
import { baseName } from "../../workspace/paths.js";
import type { Folder } from "../../workspace/scan.js";
import type { DocumentRef, Layout } from "../model.js";
import { TASK_FILE_NAME, taskFileFormat } from "../tasks/task-file.js";
import { asLoose, slugOf } from "./spec-folders.js";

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

/** Each task folder, and whether it is archived. */
const TASK_FOLDERS = { tasks: false, drafts: false, completed: true, "archive/tasks": true, "archive/drafts": true };

function configuredStatuses(home: Folder | undefined): string[] {
  const config = home?.read("config.yml")?.text ?? "";
  const list = /^statuses: *(\[[^\]]{0,2000}\]|(?:\r?\n *- .*){1,50})/m.exec(config)?.[1] ?? "";
  return list.match(/[\p{L}\p{N}](?:[\p{L}\p{N} _-]*[\p{L}\p{N}])?/gu) ?? [];
}

export const backlog: Layout = {
  id: "Backlog.md",
  markers: [HOME],
  detect: (base) => (base.folder(`${HOME}/tasks`) ?? base.folder(`${HOME}/completed`)) !== undefined,
  scan(base) {
    const home = base.folder(HOME);
    const taskFormat = taskFileFormat(configuredStatuses(home));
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
    return {
      specs: [{ name: HOME, path: home?.path ?? HOME, kind: "feature", listed: false, finished: true, documents }],
      place(_role, spec) {
        const names = documents.map(({ path }) => baseName(path)).filter((name) => !name.startsWith("draft"));
        const number = largest(names, (name) => Number(/\d+/.exec(name)?.[0])) + 1;
        const title = slugOf(typeof spec === "string" ? spec.replaceAll("/", " ") : "new task");
        return `${home?.path}/tasks/${names[0]?.split("-")[0] ?? "task"}-${number} - ${title}.md`;
      },
      skeletons: { requirements: ONE_FILE, design: ONE_FILE, tasks: ONE_FILE },
      steering: [...filesIn("docs"), ...filesIn("decisions")].map((path) => ({ path, role: "steering" })),
      loose: [...files.filter((ref) => !ref.taskFormat), ...asLoose(filesIn("milestones"))],
    };
  },
};
