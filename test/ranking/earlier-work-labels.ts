import { lines, under } from "../support/project.js";

const CLOSE = "Berth invoices are posted monthly to skippers.";
const NEAR = "Berth invoices are posted monthly.";
const LOOSE = "Skippers may borrow a trolley.";
const UNRELATED = "Flags are hoisted at dawn.";

/** Phase 9 is being planned. `summaries` gives each earlier plan's headline, and any front matter. */
function label(says, brokenBy, { summaries, phaseNeeds = "Nothing", planNeeds = "" }, expected) {
  const files = Object.entries(summaries).flatMap(([plan, summary]) => {
    const [headline, fields = "plan: 1"] = [summary].flat();
    const path = `phases/${plan.slice(0, 2)}-work/${plan}`;
    return [
      [`${path}-PLAN.md`, lines("# Plan")],
      [`${path}-SUMMARY.md`, lines("---", fields, "---", "# Summary", "", headline)],
    ];
  });
  return {
    says,
    brokenBy,
    phase: "09-billing",
    files: under(".planning", {
      "ROADMAP.md": lines(
        "### Phase 9: Billing",
        "**Goal:** Post berth invoices monthly to skippers",
        `**Depends on:** ${phaseNeeds}`,
      ),
      "phases/09-billing/09-01-PLAN.md": lines("---", `depends_on: [${planNeeds}]`, "---", "# Plan"),
      ...Object.fromEntries(files),
    }),
    ...expected,
  };
}

const TWO_CLOSE = { "01-01": CLOSE, "02-01": CLOSE };

export const EARLIER_WORK_LABELS = [
  label(
    "a plan that is depended on is picked",
    { "EARLIER_WORK.dependsOnPlan": 0 },
    { summaries: { ...TWO_CLOSE, "03-01": UNRELATED }, planNeeds: '"03-01"' },
    { needs: ["03-01"] },
  ),
  label(
    "a phase that is depended on is picked",
    { "EARLIER_WORK.dependsOnPhase": 0 },
    { summaries: { ...TWO_CLOSE, "03-01": UNRELATED }, phaseNeeds: "Phase 3" },
    { needs: ["03-01"] },
  ),
  label(
    "work that says it affects the phase is picked",
    { "EARLIER_WORK.saysItAffects": 0 },
    { summaries: { ...TWO_CLOSE, "03-01": [LOOSE, "affects: [phase-9]"] } },
    { needs: ["03-01"] },
  ),
  label(
    "a tag says more than prose",
    { "EARLIER_WORK.labels": 1 },
    {
      summaries: {
        "01-01": CLOSE,
        "02-01": ["Flags for skippers.", "tags: [dawn]"],
        "03-01": ["Flags at dawn.", "tags: [skippers]"],
      },
    },
    { needs: ["03-01"], without: ["02-01"] },
  ),
  label(
    "one phase does not take every place",
    { "EARLIER_WORK.samePhase": 1 },
    {
      summaries: {
        "01-01": CLOSE,
        "01-02": CLOSE,
        "01-03": CLOSE,
        "01-04": CLOSE,
        "02-01": NEAR,
        "03-01": UNRELATED,
        "03-02": UNRELATED,
        "03-03": UNRELATED,
      },
    },
    { needs: ["01-01", "02-01"] },
  ),
  label(
    "a loose match is picked where there is little else",
    { "EARLIER_WORK.fewest": 0 },
    { summaries: { "01-01": CLOSE, "02-01": LOOSE, "03-01": UNRELATED } },
    { needs: ["01-01", "02-01"], without: ["03-01"] },
  ),
  label(
    "a loose match is not picked beside two close ones",
    { "EARLIER_WORK.minScore": 0 },
    { summaries: { ...TWO_CLOSE, "03-01": LOOSE } },
    { needs: ["01-01", "02-01"], without: ["03-01"] },
  ),
  label(
    "only a few are picked",
    { "EARLIER_WORK.most": 1000 },
    { summaries: { ...TWO_CLOSE, "03-01": CLOSE, "04-01": CLOSE, "05-01": CLOSE } },
    { needs: ["04-01"], without: ["05-01"] },
  ),
];
