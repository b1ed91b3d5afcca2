import { present } from "../../base/collections.js";
import { assemble, type QuotedPart, renderGroups } from "../../reply/assemble.js";
import type { Budget } from "../../reply/budget.js";
import type { Passage } from "../../reply/passage.js";

const COMPLETE = "This is complete: there is no need to fetch it again.";

/** Several documents as one reply. */
export interface Bundle {
  readonly text: string;
  readonly passages: Passage[];
  readonly sections: number;
  readonly complete: boolean;
}

/** `head` and the `notes` that follow the documents are paid for already. */
export function bundle(
  budget: Budget,
  head: string,
  parts: readonly QuotedPart[],
  notes: (isEmpty: boolean) => (string | false | undefined)[],
): Bundle {
  budget.charge(COMPLETE);
  const { groups, passages, omissions, complete } = assemble(budget, parts);
  const isEmpty = passages.length === 0 && complete;
  const closing = present([...notes(isEmpty), omissions, complete && !isEmpty && COMPLETE]);
  const text = present([head, renderGroups(groups, "\n\n---\n\n"), closing.join("\n")]).join("\n\n");
  return { text, passages, sections: groups.length, complete };
}
