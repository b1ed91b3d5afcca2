import * as z from "zod";
import { groupBy, present } from "../base/collections.js";
import { SpecbriefError } from "../base/errors.js";
import { count, listSome } from "../base/text.js";
import { USUAL_SINCE } from "../checks/drift.js";
import { CHECKS, SEVERITIES } from "../checks/finding.js";
import { runChecks } from "../checks/run.js";
import { projectPath } from "./schemas.js";
import { defineTool } from "./tool.js";

/** Past this many findings of one rule and severity, the text names only their places. */
const SHOWN_OF_A_RULE = 8;
const SHOWN_NOTES = 3;

const finding = z.object({
  check: z.enum(CHECKS),
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  spec: z.string().optional(),
  file: z.string(),
  line: z.number().optional(),
  message: z.string(),
  fix: z.string(),
  /** What is behind a stale spec. */
  commits: z.array(z.string()).optional(),
  files: z.array(z.string()).optional(),
});

type Finding = z.infer<typeof finding>;

const placeOf = ({ file, line }: Finding): string => (line === undefined ? file : `${file}:${line}`);

/** Findings of one rule stand together, and a fix that they share is given once. */
function renderGroup(findings: readonly Finding[], most: number): string {
  const [first] = findings as [Finding];
  const isOneFix = findings.every(({ fix }) => fix === first.fix);
  const rest = findings.slice(most);
  return present([
    `${first.severity} ${first.rule}${findings.length > 1 ? ` (${findings.length})` : ""}${isOneFix ? `. Fix: ${first.fix}` : ""}`,
    ...findings
      .slice(0, most)
      .map((each) => `- ${placeOf(each)}: ${each.message}${isOneFix ? "" : ` Fix: ${each.fix}`}`),
    rest.length > 0 &&
      `- ${rest.length} more (see one with spec=NAME): ${listSome([...new Set(rest.map(({ spec, file }) => spec ?? file))], 10)}`,
  ]).join("\n");
}

export function renderFindings({ findings, checks, skipped }: z.infer<typeof result>, all = false): string {
  const amounts = SEVERITIES.map((severity) =>
    count(findings.filter((each) => each.severity === severity).length, severity),
  );
  const groups = [...groupBy(findings, ({ rule, severity }) => `${severity} ${rule}`).values()];
  const isOneSpec = new Set(findings.map(({ spec }) => spec)).size === 1;
  const mostOf = (group: Finding[]): number =>
    all
      ? group.length
      : isOneSpec
        ? 20
        : group[0]?.severity === "note" && group[0].rule !== "uncovered-code"
          ? SHOWN_NOTES
          : SHOWN_OF_A_RULE;
  const head = [
    `${findings.length > 0 ? amounts.join(", ") : "No findings"} (${checks.join(", ")}).`,
    ...skipped.map((why) => `Not checked in full, ${why}`),
  ];
  return [head.join("\n"), ...groups.map((group) => renderGroup(group, mostOf(group)))].join("\n\n");
}

const result = z.object({
  findings: z.array(finding),
  checks: z.array(z.enum(CHECKS)),
  /** What could not be checked, and why. */
  skipped: z.array(z.string()),
});

export const checkSpecs = defineTool({
  name: "check_specs",
  description: "Find specs that code has drifted from, gaps in coverage, and lint.",
  input: z.object({
    check: z.enum(CHECKS).optional(),
    spec: z.string().optional(),
    since: z.string().optional().describe("Commit count (5), git ref or all"),
    projectPath,
  }),
  result,
  async run({ check, spec, since = USUAL_SINCE }, call) {
    if (!/^[^-\s][^\s]*$/.test(since) || since.includes("\0") || since.includes("..")) {
      throw new SpecbriefError("INVALID_ARGUMENT", 'since must be a number of commits, one git ref, or "all".');
    }
    const view = await call.project();
    const checks = check ? [check] : [...CHECKS];
    return { ...(await runChecks(view, checks, spec === undefined ? undefined : view.spec(spec), since)), checks };
  },
  render: (report) => renderFindings(report),
});
