import type { Config } from "../../config/config.js";

export const CHECKS = ["drift", "coverage", "lint"] as const;
export type Check = (typeof CHECKS)[number];

/** Worst first. */
export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Each rule's check and usual severity. */
export const RULES = {
  "stale-spec": ["drift", "warning"],
  "missing-path": ["drift", "warning"],
  "uncovered-code": ["coverage", "note"],
  "uncovered-requirement": ["coverage", "warning"],
  "broken-citation": ["lint", "error"],
  "unread-content": ["lint", "warning"],
  "duplicate-id": ["lint", "warning"],
  "invalid-front-matter": ["lint", "warning"],
  "needs-clarification": ["lint", "warning"],
  "too-long": ["lint", "warning"],
  "too-many-tasks": ["lint", "warning"],
  "no-paths": ["lint", "note"],
  "no-signatures": ["lint", "note"],
  "no-edge-cases": ["lint", "note"],
  "history-in-spec": ["lint", "note"],
} as const satisfies Record<string, readonly [Check, Severity]>;

export type Rule = keyof typeof RULES;

export interface Observation {
  readonly rule: Rule;
  readonly spec?: string;
  readonly file: string;
  readonly line?: number;
  readonly message: string;
  readonly fix: string;
  /** Less sure, or about work that is over: a note, unless the configuration sets the rule's severity. */
  readonly minor?: boolean;
  /** What is behind a stale spec. */
  readonly commits?: string[];
  readonly files?: string[];
}

export interface Finding extends Omit<Observation, "minor" | "rule"> {
  readonly rule: string;
  readonly check: Check;
  readonly severity: Severity;
}

export function isOn({ rules }: Config, rule: Rule): boolean {
  return rules[rule] !== "off" && rules[rule] !== false;
}

/** Applies the project's rule settings, and sorts worst first. */
export function toFindings(config: Config, observations: readonly Observation[]): Finding[] {
  return observations
    .filter(({ rule }) => isOn(config, rule))
    .map(({ minor, ...rest }): Finding => {
      const [check, usual] = RULES[rest.rule];
      const stated = SEVERITIES.find((severity) => severity === config.rules[rest.rule]);
      return { check, severity: stated ?? (minor ? "note" : usual), ...rest };
    })
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || order(a) - order(b));
}

const order = ({ rule }: Finding): number => Object.keys(RULES).indexOf(rule);
