import { unique } from "../../base/collections.js";
import type { Task, TaskDetails } from "../../layouts/model.js";
import { lineage } from "../../layouts/tasks/resolve.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { symbolsIn } from "../../markdown/mentions.js";
import { baseName, withoutExtension } from "../../workspace/paths.js";

const T = (name: string, usual: number): number => Number(process.env[name] ?? usual);
const WEIGHTS = { title: T("WT", 1), body: T("WB", 1), file: T("WF", 0.7), surroundings: T("WS", 0.5) };

/** What a task is about. */
export interface Subject {
  /** Texts, each with how much it says about the task. */
  readonly sources: readonly (readonly [string, number])[];
  /** The identifiers that it names, and the names of its files. */
  readonly names: readonly string[];
}

/** Lines that point elsewhere rather than say what to do. */
const POINTER = /^\W*(?:Requirements?|Leverage|Validates|Effort|需求|要件|活用)\W{0,3}[:：]/i;

export function subjectOf(task: Task, document: MarkdownDocument, details: TaskDetails): Subject {
  const lines = details.body.flatMap((range) =>
    document.plainLines.slice(range.start - 1, Math.min(range.end, range.start + 400)),
  );
  const body = lines
    .filter((line) => !POINTER.test(line.replace(/_/g, " ")))
    .map((line) => line.slice(0, 2_000))
    .join("\n");
  const files = details.files.map((path) =>
    withoutExtension(baseName(path.replace(/\/$/, ""))).replace(/[._-]?(?:tests?|spec)$|^test_/i, ""),
  );
  const above = [
    ...lineage(task)
      .slice(1)
      .map(({ entry }) => entry.title),
    ...document.trailAt(task.entry.start).slice(-2),
  ];
  return {
    sources: [
      [task.entry.title, WEIGHTS.title],
      [body, WEIGHTS.body],
      [files.join(" "), WEIGHTS.file],
      [above.join("\n"), WEIGHTS.surroundings],
    ],
    names: unique([...symbolsIn(body), ...files]),
  };
}
