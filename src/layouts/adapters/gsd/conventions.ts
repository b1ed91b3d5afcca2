import { escapePattern } from "../../../base/text.js";
import { asText, field } from "../../../markdown/fields.js";
import { type Conventions, type Need, Tier, type WorkingPhase } from "../../../model/conventions.js";
import { type DocumentRef, withRole } from "../../../model/documents.js";
import { specOf } from "../../../model/spec.js";
import type { TaskFile } from "../../../model/task.js";
import { DEFAULT_CONVENTIONS } from "../../default-conventions.js";
import { planId, planIn } from "../../formats/plan.js";
import { type Milestone, phaseRequirements, statedPhase } from "./roadmap.js";

const PLAN_SKELETON = `---
wave: 1
depends_on: []
files_modified: [src/path]
requirements: [ID-01]
must_haves:
  truths: ["What can be seen to hold afterwards"]
---
<objective>
What this plan achieves. Keep it to three tasks.
</objective>
<tasks>
<task type="auto">
  <name>Task 1: What it does</name>
  <files>src/path</files>
  <action>How to do it.</action>
  <verify>A command that proves it.</verify>
  <done>What is then true.</done>
</task>
</tasks>`;

const PRODUCT: Need = ["product", Tier.required];
const STATE: Need = ["state", Tier.required];
const NEEDS: Record<WorkingPhase, readonly Need[]> = {
  implementation: DEFAULT_CONVENTIONS.needs("implementation"),
  planner: [["requirements", Tier.core], PRODUCT, STATE, ["research", Tier.required], ["earlier work", Tier.required]],
  executor: [["plan", Tier.core], PRODUCT, STATE, ["inputs of the plan", Tier.optional]],
  verifier: [["goal", Tier.core], ["outcomes of the plans", Tier.core], ["summaries", Tier.required], PRODUCT],
};

/** What a scan learns of plans and phases beside their documents, by path. */
export interface Records {
  readonly plans: Map<string, Pick<TaskFile, "status" | "passedOver">>;
  /** The milestones that may own each phase, likeliest first. */
  readonly milestones: Map<string, readonly Milestone[]>;
}

function isEarlierNumber(number: string, than: string): boolean {
  const first = number.split(".").map(Number);
  const second = than.split(".").map(Number);
  const at = first.findIndex((part, index) => part !== second[index]);
  return at < 0 ? first.length < second.length : (first[at] ?? 0) < (second[at] ?? -1);
}

export function gsdConventions(home: string, records: Records, state: DocumentRef | undefined): Partial<Conventions> {
  return {
    designFrom: "plan",
    inheritedBy(scope, read) {
      const number = specOf(scope)?.number;
      const milestones = records.milestones.get(scope.path);
      return number && milestones ? phaseRequirements(read, number, milestones) : undefined;
    },
    planOf: (document) => document.derive(planIn),

    taskFiles: (list, extract) =>
      DEFAULT_CONVENTIONS.taskFiles(list, extract).map((file) => ({ ...file, ...records.plans.get(file.ref.path) })),
    runsBeside: (task, other) => other.ref !== task.ref,
    commitPattern: ({ ref }) => new RegExp(`\\((?:quick-)?${escapePattern(planId(ref.path))}\\)`),

    currentSpec(specs, read) {
      const number = state && read(state)?.derive(statedPhase);
      return number === undefined ? undefined : specs.find((spec) => spec.number === number);
    },
    // A plan's tasks have no marks, but a hand-off note may say how far into the plan work had come.
    resumesAt(first, tasks, read) {
      const [note] = withRole(first.list.spec?.documents ?? [], "handoff");
      const position = note && Number(asText(field(read(note)?.frontMatter.fields, "task")));
      return (position ? tasks.filter(({ ref }) => ref === first.ref)[position - 1] : undefined) ?? first;
    },
    nextStep(_spec, plans) {
      const open = plans.find(({ status, passedOver }) => status !== "done" && !passedOver);
      return open ? { kind: "execute", ref: open.ref } : { kind: "plan" };
    },
    precedes(other, scope) {
      const spec = specOf(scope);
      if (other.layout !== scope.layout || !other.number || !spec?.number) return true;
      return (
        isEarlierNumber(other.number, spec.number) || (other.archived === true && !spec.archived && !spec.finished)
      );
    },
    reachOf: () => home,

    needs: (phase) => NEEDS[phase],
    skeletonOf: (role) => (role === "tasks" ? PLAN_SKELETON : undefined),
  };
}
