import { groupBy, present } from "../../base/collections.js";
import { count, listSome } from "../../base/text.js";
import { type Check, type Finding, SEVERITIES, type Severity } from "./finding.js";
import type { CheckReport } from "./run.js";

/** Past this many findings of one rule and severity, the text names only their places. */
const SHOWN_OF_A_RULE = 8;
const SHOWN_NOTES = 3;

export interface CheckResult extends CheckReport {
  readonly checks: readonly Check[];
}

/** A paragraph of the reply. A terminal colours `lead` by its severity. */
export interface FindingBlock {
  readonly severity?: Severity;
  readonly lead: string;
  readonly text: string;
}

const placeOf = ({ file, line }: Finding): string => (line === undefined ? file : `${file}:${line}`);

/** Findings of one rule stand together, and a fix that they share is given once. */
function renderGroup(findings: readonly Finding[], most: number): FindingBlock {
  const [first] = findings as [Finding];
  const isOneFix = findings.every(({ fix }) => fix === first.fix);
  const rest = findings.slice(most);
  const text = present([
    `${findings.length > 1 ? ` (${findings.length})` : ""}${isOneFix ? `. Fix: ${first.fix}` : ""}`,
    ...findings
      .slice(0, most)
      .map((each) => `- ${placeOf(each)}: ${each.message}${isOneFix ? "" : ` Fix: ${each.fix}`}`),
    rest.length > 0 &&
      `- ${rest.length} more (see one with spec=NAME): ${listSome([...new Set(rest.map(({ spec, file }) => spec ?? file))], 10)}`,
  ]).join("\n");
  return { severity: first.severity, lead: `${first.severity} ${first.rule}`, text };
}

export function findingBlocks({ findings, checks, skipped }: CheckResult, all: boolean): FindingBlock[] {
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
  return [{ lead: "", text: head.join("\n") }, ...groups.map((group) => renderGroup(group, mostOf(group)))];
}

export function renderFindings(result: CheckResult, all = false): string {
  return findingBlocks(result, all)
    .map(({ lead, text }) => lead + text)
    .join("\n\n");
}
