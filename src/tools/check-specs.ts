import * as z from "zod";
import { SpecbriefError } from "../base/errors.js";
import { USUAL_SINCE } from "../features/checks/drift.js";
import { CHECKS, SEVERITIES } from "../features/checks/finding.js";
import { renderFindings } from "../features/checks/render.js";
import { runChecks } from "../features/checks/run.js";
import { onlySpec, projectPath } from "./shared/schemas.js";
import { defineTool, READS } from "./wrapper/tool.js";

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

const result = z.object({
  findings: z.array(finding),
  checks: z.array(z.enum(CHECKS)),
  /** What could not be checked, and why. */
  skipped: z.array(z.string()),
});

export const checkSpecs = defineTool({
  name: "check_specs",
  description: "Find specs that code has drifted from, gaps in coverage, and lint.",
  effects: READS,
  input: z.object({
    check: z.enum(CHECKS).optional().meta({ help: "only this check" }),
    spec: onlySpec,
    since: z.string().optional().meta({
      description: "Commit count (5), git ref or all",
      help: 'for drift: a number of commits (default 5), a git ref, or "all"',
    }),
    projectPath,
  }),
  result,
  commands: [
    {
      name: "check",
      description: "Check for drift, gaps in coverage and lint",
      positions: ["[check]"],
      examples: ["check", "check drift --since origin/main --strict"],
      flags: { "--strict": "fail on warnings too" },
      text: (report) => renderFindings(report, true),
      fails: ({ findings }, { strict }) =>
        findings.some(({ severity }) => severity === "error" || (strict && severity === "warning")),
    },
  ],
  async run({ check, spec, since = USUAL_SINCE }, call) {
    if (!/^[^-\s][^\s]*$/.test(since) || since.includes("\0") || since.includes("..")) {
      throw new SpecbriefError("INVALID_ARGUMENT", 'since must be a number of commits, one git ref, or "all".');
    }
    const project = await call.project();
    const checks = check ? [check] : [...CHECKS];
    return {
      ...(await runChecks(
        project,
        checks,
        spec === undefined ? undefined : project.focusOn(project.find(spec)),
        since,
      )),
      checks,
    };
  },
  render: (report) => renderFindings(report),
});
