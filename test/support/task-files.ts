import fc from "fast-check";

const words = (least, most) =>
  fc
    .array(
      fc.constantFrom(
        ..."the relay glaze kiln shelf of and with `read_cone()` src/kiln/cone_log.ts 温度 cancelled optional 20 minutes a_b <T> R&D".split(
          " ",
        ),
      ),
      { minLength: least, maxLength: most },
    )
    .map((some) => some.join(" "));

const citations = fc.uniqueArray(
  fc.constantFrom("1.1", "1.2 (soak at the peak)", "1.3", "2.1", "2.2 (the monthly invoice for each potter)"),
  { minLength: 1 },
);

const task = fc.record({
  mark: fc.constantFrom("[ ]", "[ ]", "[x]", "[-]", "[ ]*", "[~]"),
  tag: fc.constantFrom("", "", "[P] ", "[P] [US1] "),
  title: words(1, 22),
  marker: fc.constantFrom("", "", "", " (optional)", " (deferred to the spring)", " — cancelled", " (depends on ID)"),
  isChild: fc.boolean(),
  lines: fc.shuffledSubarray([0, 1, 2, 3, 4, 5]),
  step: words(2, 30),
  citations,
  target: fc.nat(),
  isBlocked: fc.constantFrom(false, false, false, true),
});

/** A task file as Kiro, spec-workflow or Spec Kit would have it typed. */
export const taskFile = fc
  .record({
    tasks: fc.array(task, { minLength: 1, maxLength: 7 }),
    style: fc.constantFrom("nested", "flat", "T"),
    gap: fc.constantFrom("", "\n"),
    bullet: fc.constantFrom("- ", "- ", ""),
  })
  .map(({ tasks, style, gap, bullet }) => {
    let major = 0;
    let minor = 0;
    const ids = tasks.map(({ isChild }, index) => {
      if (style === "T") return `T00${index + 1}`;
      minor = isChild && major > 0 ? minor + 1 : 0;
      major += Number(minor === 0);
      return minor > 0 ? `${major}.${minor}` : `${major}`;
    });
    const items = tasks.map((each, index) => {
      const id = ids[index];
      const indent = style === "nested" && id.includes(".") ? "  " : "";
      const target = ids[each.target % ids.length];
      const lines = [
        `- Do ${each.step}`,
        `- File: src/kiln/part_${index}.ts`,
        `- _Leverage: src/kiln/base_unit.ts_`,
        `- _Requirements: ${each.citations.join(", ")}_`,
        `- Depends on: ${target}`,
        `- _Prompt: Role: potter | Task: ${each.step} | Restrictions: keep the door shut | Success: it fires_`,
      ];
      const below = [
        ...each.lines.toSorted().map((at) => lines[at]),
        ...(each.isBlocked ? ["- Blocked: no clay until the van comes back"] : []),
      ];
      // Labelled lines are also typed without bullets, and a formatter then runs them into the title.
      const typed =
        bullet || each.lines.includes(0) || each.lines.includes(5) || each.isBlocked
          ? below
          : below.map((line) => line.slice(2).replace(/^File:/, "**File:**"));
      const title = `${each.tag}Fit ${each.title} now${each.marker.replace("ID", target)}`;
      return [
        `${indent}- ${each.mark} ${id}${/^\d+$/.test(id) ? "." : ""} ${title}`,
        ...typed.map((line) => `${indent}  ${line}`),
      ].join("\n");
    });
    return `# Tasks\n\n## Firing\n\n${items.join(`\n${gap}`)}\n`;
  });
