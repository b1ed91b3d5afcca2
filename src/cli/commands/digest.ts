import type { Command } from "commander";
import { groupBy, present } from "../../base/collections.js";
import { DIGEST_LISTS, mergeDigests, type PhaseDigest, pastWork } from "../../features/digest/past-work.js";
import { addCommand, onRun } from "../command.js";
import { warn } from "../terminal.js";

function renderPhase(phase: PhaseDigest): string {
  const lists = DIGEST_LISTS.filter((key) => phase[key].length > 0).map((key) =>
    key === "affects" || key === "stack"
      ? `${key}: ${phase[key].join(", ")}`
      : [`${key}:`, ...phase[key].map((item) => `- ${item}`)].join("\n"),
  );
  return present([`## ${phase.name}`, phase.summary, ...lists]).join("\n");
}

export function addDigest(program: Command): void {
  const command = addCommand(program, "digest", "Sum up what finished work provides and decided", [
    "digest",
    "digest 07 --json",
  ]);
  onRun(command.argument("[spec]", "only this spec"), async (run) => {
    const { project } = await run.open();
    const only = command.args[0] === undefined ? undefined : project.focusOn(project.find(command.args[0]));
    const work = (await pastWork(project)).filter(({ spec }) => !only || spec === only);
    const phases = [...groupBy(work, ({ spec }) => spec)].map(([spec, own]) => mergeDigests(spec, own));
    for (const problem of project.problems) warn(problem);
    run.show({ phases }, phases.map(renderPhase).join("\n\n") || "No work is finished yet.");
  });
}
