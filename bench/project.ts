// Generates projects for the benchmark. The same seed gives the same text on every machine.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const USUAL_SPECS = 40;
export const TASKS_A_SPEC = 25;
export const QUERIES = [
  "retry backoff",
  "error handling",
  "session token",
  "schema migration",
  "cache expiry",
  "rate limit",
  "audit trail",
];

export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

const SYLLABLES = "ba con de fi gra hol in ka lu mer no pla qui ro sta tur un ve wa zo".split(" ");
const COMMON = "the a of to and when is for with each that system user request data record value state file".split(" ");
const WORDS = [
  ...COMMON,
  ...Array.from(
    { length: 8_000 },
    (_, n) =>
      (n % 12 === 11 && QUERIES.join(" ").split(" ")[(n - 11) / 12]) ||
      [n % 20, Math.floor(n / 20) % 20, Math.floor(n / 400)].map((at) => SYLLABLES[at]).join(""),
  ),
];

export const query = (round: number): string => QUERIES[round % QUERIES.length] ?? "";
export const specName = (index: number): string => `feature-${index}`;
export const specFolder = (index: number): string => `.kiro/specs/${specName(index)}`;

/** About 50 KB in three documents, with word frequencies that fall off as a language's do. */
export function specFiles(index: number): Record<string, string> {
  const random = seededRandom(index + 1);
  const words = (count: number): string =>
    Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random()) - 1]).join(" ");
  const each = (count: number, write: (n: number) => string): string =>
    Array.from({ length: count }, (_, n) => write(n + 1)).join("\n");
  const part = (n: number): string => `Part${n}Handler`;
  const requirement = (n: number): string =>
    `### Requirement ${n}: ${words(3)}\n\n#### Acceptance Criteria\n\n${each(5, (k) => `${k}. WHEN ${words(10)} THEN the system SHALL ${words(14)}.`)}\n`;
  const component = (n: number): string =>
    `### ${part(n)}\n\n${words(70)}.\n\n\`\`\`ts\ninterface ${part(n)} {\n${each(5, () => `  ${words(1)}Id: string; // ${words(6)}`)}\n}\n\`\`\`\n\n${words(60)}.\n`;
  const task = (n: number): string =>
    `- [ ] ${n}. Build ${part(n)} ${words(3)}\n  - File: ${sourcePath(index, n)}\n  - ${words(20)}\n  - ${words(20)}\n  - _Requirements: ${(n % 10) + 1}.${(n % 5) + 1}_`;
  return {
    [`${specFolder(index)}/requirements.md`]: `# Requirements\n\n${words(30)}.\n\n${each(10, requirement)}`,
    [`${specFolder(index)}/design.md`]: `# Design\n\n## Components\n\n${each(TASKS_A_SPEC, component)}`,
    [`${specFolder(index)}/tasks.md`]: `# Tasks\n\n${each(TASKS_A_SPEC, task)}\n`,
  };
}

export function writeProject(root: string, specs: number): void {
  for (let index = 0; index < specs; index++) {
    for (const [path, text] of Object.entries(specFiles(index))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }
}

export const sourcePath = (index: number, part: number): string => `src/area${index}/part${part}.ts`;

/** About 2 KB, which declare what the spec's design names. */
function sourceText(index: number, part: number, version: number): string {
  const word = (step: number): string | undefined => WORDS[(index * 101 + part * 37 + step * 13) % WORDS.length];
  const method = (step: number): string =>
    `  ${word(step)}Step(input: number): number {\n    return this.${word(step + 1)}Step(input) + ${version};\n  }\n`;
  return `export class Part${part}Handler {\n${Array.from({ length: 20 }, (_, step) => method(step)).join("\n")}}\n`;
}

/**
 * Makes a repository whose first commit has every spec, and whose others each tick one task. With `source`, the first
 * also has the file of every task, and each other changes that of its own.
 */
export function writeRepository(root: string, specs: number, commits: number, { source = false } = {}): void {
  const files: Record<string, string> = {};
  for (let index = 0; index < specs; index++) {
    Object.assign(files, specFiles(index));
    for (let part = 1; source && part <= TASKS_A_SPEC; part++)
      files[sourcePath(index, part)] = sourceText(index, part, 0);
  }
  const carryOut = (step: number): string[] => {
    const index = step % specs;
    const part = Math.floor(step / specs) + 1;
    const ticked = `${specFolder(index)}/tasks.md`;
    files[ticked] = files[ticked]?.replace("[ ]", "[x]") ?? "";
    if (!source) return [ticked];
    files[sourcePath(index, part)] = sourceText(index, part, 1);
    return [ticked, sourcePath(index, part)];
  };
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = Array.from({ length: commits }, (_, n) => {
    const changes = (n === 0 ? Object.keys(files) : carryOut(n - 1)).map(
      (path) => `M 644 inline ${path}\n${data(files[path] ?? "")}`,
    );
    return `commit refs/heads/main\ncommitter dev <dev@example.com> ${1_700_000_000 + n * 600} +0000\n${data(`Step ${n}`)}${changes.join("")}`;
  });
  mkdirSync(root, { recursive: true });
  execFileSync("git", ["init", "-q", "-b", "main"], { cwd: root });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: stream.join("") });
  execFileSync("git", ["reset", "-q", "--hard"], { cwd: root });
}
