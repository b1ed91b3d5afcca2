import { unique } from "../../../base/collections.js";
import { detached } from "../../../base/text.js";
import { type Dependency, taskKey } from "../../../model/task.js";
import { anyWord } from "../../../model/words.js";
import { isRemark, type TaskLine, valuesOf } from "./labels.js";
import { idsIn, saysNone } from "./named-ids.js";

const INLINE = new RegExp(
  String.raw`(?:^|[(（,;.—–]|\s-|(?= depends on| blocked (?:by|on)))\s*${anyWord("dependsOn", "blockedBy")}[:：]?\s*([^)）]{1,300})`,
  "iu",
);

/** `(depends on T009)` in its text, or a `Dependencies:` line. Prose that names no task gives nothing. */
export function dependenciesOf(lines: readonly TaskLine[]): Dependency[] {
  const inline = lines.flatMap(({ fields }) =>
    fields.flatMap(({ label, value }) =>
      isRemark(label) || label === "dependencies" || !/\d/.test(value)
        ? []
        : (INLINE.exec(value.slice(0, 4_000))?.[1] ?? []),
    ),
  );
  const lists = [...valuesOf(lines, "dependencies"), ...inline]
    .filter((list) => !saysNone(list))
    .map((list) => list.slice(0, 1_000).split(/\b(?:blocks|unblocks|enables|before|in parallel)\b/i)[0] ?? "");
  return unique(lists.flatMap(idsIn)).map((id) => ({ text: detached(id), key: detached(taskKey(id)) }));
}
