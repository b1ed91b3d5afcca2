import { randomUUID } from "node:crypto";
import { groupBy, inBatches, unique } from "../base/collections.js";
import { restoreControls } from "../base/controls.js";
import { type Hunk, headerPath, listedPaths, repeatedPath } from "./output.js";
import { PATHS_A_PROCESS } from "./pathspecs.js";
import { longWalk } from "./process.js";
import type { Git } from "./repository.js";

export interface FileDiff {
  readonly path: string;
  readonly renamedFrom: string | undefined;
  readonly deleted: boolean;
  readonly onlyMoved: boolean;
  readonly hunks: readonly Hunk[];
}

const PATCH = `-p -U0 -M --inter-hunk-context=0 --no-prefix --relative --no-color --no-ext-diff --no-textconv
  --ignore-submodules`.split(/\s+/);
/** Left out early because they are large. The caller decides what else is no source. */
const BULK = "*.md *.lock *-lock.* *.svg *.map *.min.* node_modules/** vendor/** dist/**"
  .split(" ")
  .map((pattern) => `:(exclude,glob)**/${pattern}`);

function parseFile(text: string): FileDiff {
  const [first = "", ...lines] = text.split("\n");
  const hunks: Hunk[] = [];
  const header: string[] = [];
  for (const line of lines) {
    if (line.startsWith("@@")) hunks.push({ line: Number(/\+(\d+)/.exec(line)?.[1]), added: [], removed: [] });
    else if (hunks.length === 0) header.push(line);
    else if (line.startsWith("+")) hunks.at(-1)?.added.push(line.slice(1));
    else if (line.startsWith("-")) hunks.at(-1)?.removed.push(line.slice(1));
  }
  const after = (label: string): string | undefined =>
    header.find((line) => line.startsWith(label))?.slice(label.length);
  const from = after("rename from ");
  const to = after("rename to ");
  return {
    path: to === undefined ? repeatedPath(first) : headerPath(to),
    renamedFrom: from && headerPath(from),
    deleted: after("deleted file") !== undefined,
    onlyMoved: after("similarity index ") === "100%",
    hunks,
  };
}

/** One file at a time, so that a caller can pause between them. */
function* parseDiff(output: string): Generator<FileDiff> {
  for (const text of `\n${output}`.split("\ndiff --git ").slice(1)) yield parseFile(text);
}

/** What each commit changed or deleted in source files, against its first parent. */
export async function diffsOf(git: Git, hashes: readonly string[]): Promise<Map<string, Iterable<FileDiff>>> {
  const marker = randomUUID();
  const chosen = ["--no-walk=unsorted", "--stdin", "--first-parent", "-m", "--diff-filter=DMR"];
  const args = ["log", `--format=${marker}%H`, ...chosen, ...PATCH, "--", ".", ...BULK];
  const output = await git.run(args, longWalk({ input: `${hashes.join("\n")}\n` }));
  return new Map(
    output
      .split(marker)
      .slice(1)
      .map((record) => [record.slice(0, record.indexOf("\n")), parseDiff(record)]),
  );
}

/** How the tracked files of the work tree differ from a commit. */
export async function diffFrom(git: Git, commit: string): Promise<Iterable<FileDiff>> {
  const options = longWalk({ settings: await git.withoutFilters() });
  return parseDiff(await git.run(["diff-index", ...PATCH, commit, "--"], options));
}

export interface FileAt {
  readonly commit: string;
  readonly path: string;
}

const objectName = ({ commit, path }: FileAt): string => `${commit}:./${restoreControls(path).replace(/[\r\n]/g, "")}`;

/** The texts of files at commits, in the order asked. Undefined where a commit has no such file. */
export async function textsAt(git: Git, files: readonly FileAt[]): Promise<(string | undefined)[]> {
  // git answers a name that it does not know with that name, which parts one answer from the next.
  const marker = `${randomUUID()}-end`;
  const input = files.map((file) => `${objectName(file)}\n${marker}\n`).join("");
  const answers = (await git.run(["cat-file", "--batch", "--buffer"], longWalk({ input }))).split(
    `${marker} missing\n`,
  );
  return files.map((_, index) => {
    const answer = answers[index] ?? "";
    return /^[0-9a-f]+ blob \d+\n/.test(answer) ? answer.slice(answer.indexOf("\n") + 1, -1) : undefined;
  });
}

/** Those of these files that their commits have. It reads only folders, which a partial clone has too. */
export async function existingAmong<T extends FileAt>(git: Git, files: readonly T[]): Promise<T[]> {
  const known = await git.remember("existing files", "", async () => new Map<string, boolean>());
  const open = files.filter((file) => !known.has(objectName(file)));
  for (const [commit, own] of groupBy(open, (file) => file.commit))
    for (const paths of inBatches(unique(own.map(({ path }) => path)), PATHS_A_PROCESS)) {
      const listed = listedPaths(
        await git.run(["--literal-pathspecs", "ls-tree", "-z", "--name-only", commit, "--", ...paths]),
      );
      for (const path of paths) known.set(objectName({ commit, path }), listed.includes(path));
    }
  return files.filter((file) => known.get(objectName(file)));
}
