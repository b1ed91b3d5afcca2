import type { LimitName } from "../../../config/config.js";
import type { SizeLimit } from "../../../model/documents.js";

const limit = (name: LimitName, most: number, remedy: string): SizeLimit => ({ name, most, remedy });

export const LINE_LIMITS: Record<string, SizeLimit> = {
  PROJECT: limit("PROJECT", 500, "Move shipped requirements and old decisions to milestones/."),
  REQUIREMENTS: limit("REQUIREMENTS", 1_000, "Archive the requirements of shipped milestones in milestones/."),
  ROADMAP: limit("ROADMAP", 800, "Archive shipped phases in milestones/."),
  STATE: limit("STATE", 300, "Keep the current position, and move past decisions to PROJECT.md."),
  CONTEXT: limit("CONTEXT", 400, "Keep the decisions, and move the discussion out or split the phase."),
  RESEARCH: limit("RESEARCH", 500, "Keep the findings, and move long examples out."),
  PLAN: limit("PLAN", 200, "Split it into smaller plans."),
  SUMMARY: limit("SUMMARY", 300, "Keep what was built and decided, and drop the logs."),
};
export const RESEARCH_FOLDER = {
  ...limit("researchFolder", 2_000, "Archive the research of shipped milestones."),
  shared: true,
};
export const TASKS_A_PLAN = limit("tasksPerPlan", 3, "Split it into plans of two or three tasks.");
