// The paths that a task names, as it writes them.

import { detached } from "../base/text.js";
import type { MarkdownDocument } from "../markdown/document.js";
import type { Task, TaskDetails } from "../model/task.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { detailsOf, ownWords } from "../tasks/citations.js";
import { isMarkdown } from "../workspace/paths.js";

const MAX_PATHS = 24;
const CREATES =
  /(?<=(?:\b(?:create|scaffold|new)(?: (?:a|an|the|new|file|module|script|tests?)){0,3}|作成|创建|新建)[\s:：*`]{1,6})/y;
const IS_NEW = /[\s*`]{0,4}(?:[(（](?:new|create)(?: file)?[)）]|を(?:新規)?作成)/y;
const REMOVES =
  /(?<=(?:\b(?:delete|remove|drop|move|rename)(?: (?:the|old|legacy|unused|file|folder|module|script)){0,3}|删除)[\s:：*`]{1,6})/y;
const IS_REMOVED = /[\s*`]{0,4}(?:[(（](?:delete|remove)d?[)）]|を削除)/y;

export interface WrittenPaths {
  readonly all: readonly string[];
  /** The first few that are whole paths, and no documents of its spec. */
  readonly own: readonly string[];
  /** Those of its own that it says it creates. */
  readonly saidToBeNew: readonly string[];
  /** Those that it says it deletes or moves. */
  readonly saidToGo: readonly string[];
}

const NONE: WrittenPaths = { all: [], own: [], saidToBeNew: [], saidToGo: [] };

/** An edit makes a file's tasks anew, so this spares a check of the whole project from parsing each file again. */
const known = new WeakMap<Task, WrittenPaths>();

/** Whether a path has either of these beside it. Text and path are in lower case. */
function isFlanked(text: string, path: string, before: RegExp, after: RegExp): boolean {
  for (let at = text.indexOf(path); at >= 0; at = text.indexOf(path, at + path.length)) {
    before.lastIndex = at;
    after.lastIndex = at + path.length;
    if (before.test(text) || after.test(text)) return true;
  }
  return false;
}

function read({ list, entry }: Task, document: MarkdownDocument, details: TaskDetails): WrittenPaths {
  if (details.files.length === 0) return NONE;
  const isDocument = (written: string): boolean =>
    isMarkdown(written) && (list.spec?.documents ?? []).some(({ path }) => `/${path}`.endsWith(`/${written}`));
  // A placeholder such as `db/<stamp>_fares/up.sql` breaks a path into pieces.
  const text = document.text(entry);
  const templates = text.includes("/<") ? text.split(/\s+/).filter((word) => /\/<[^/]/.test(word.slice(0, 300))) : [];
  const isPiece = (written: string): boolean => templates.some((word) => word.includes(written));
  const all = details.files.map(detached);
  const own = all.filter((path) => !isDocument(path) && !isPiece(path)).slice(0, MAX_PATHS);
  const words = ownWords(document, details).toLowerCase();
  const said = (before: RegExp, after: RegExp): string[] =>
    own.filter((path) => isFlanked(words, path.toLowerCase(), before, after));
  return { all, own, saidToBeNew: said(CREATES, IS_NEW), saidToGo: said(REMOVES, IS_REMOVED) };
}

export function writtenPathsOf(project: ProjectSnapshot, task: Task): WrittenPaths {
  const earlier = known.get(task);
  if (earlier) return earlier;
  const document = project.read(task.ref);
  const details = detailsOf(project, task);
  if (!document || !details) return NONE;
  const paths = read(task, document, details);
  known.set(task, paths);
  return paths;
}
