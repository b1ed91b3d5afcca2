import type { MarkdownDocument } from "../../../markdown/document.js";
import { asText, field } from "../../../markdown/fields.js";
import { plainText } from "../../../markdown/outline.js";
import { CODE, idKey, PHASE_ID } from "./ids.js";

const PHASE = new RegExp(String.raw`^(?:Phase )?${CODE}(${PHASE_ID})(?![A-Za-z\d])`, "i");
const SHIPPED = /shipped|archived|milestone.{0,40}complete|(?:between|next|new).milestone/i;
const WORKING = /execut|plan|verif|discuss|paus|progress|ready|active/i;

interface Stated {
  readonly value: string;
  readonly line?: number;
}

/** What STATE.md says under a label, in its text and then in its front matter, which GSD derives from the text. */
function stated(state: MarkdownDocument, label: string, key: string): Stated[] {
  const pattern = new RegExp(`^(?:[-*|] )?(?:Current )?${label} ?[:：|] ?(.*)`, "i");
  const inText = state.plainLines.flatMap((text, index) => {
    const value = state.isProse(index + 1) ? pattern.exec(plainText(text.slice(0, 400)))?.[1] : undefined;
    return value ? { value, line: index + 1 } : [];
  });
  return [...inText.slice(0, 1), { value: asText(field(state.frontMatter.fields, key)) }];
}

/** The phase that STATE.md names as the current one. */
export function statedPhase(state: MarkdownDocument): { number: string; line?: number } | undefined {
  return stated(state, "Phase", "current_phase").flatMap(({ value, line }) => {
    const id = PHASE.exec(value)?.[1];
    return id ? { number: idKey(id), line } : [];
  })[0];
}

/** STATE.md goes on naming a milestone after it has shipped, which is also when its roadmap is archived. */
export function isUnderWay(state: MarkdownDocument, version: string, roadmapIsArchived: boolean): boolean {
  const isNamed = stated(state, "Milestone", "milestone").some(
    ({ value }) => value.split(" ")[0]?.toUpperCase() === version,
  );
  const status = stated(state, "Status", "status").findLast(({ value }) => value !== "")?.value ?? "";
  return isNamed && !SHIPPED.test(status) && (!roadmapIsArchived || WORKING.test(status));
}
