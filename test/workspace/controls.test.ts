import { expect, test } from "vitest";
import { escapeControls, restoreControls } from "../../src/base/controls.js";
import { open } from "../support/engine.js";
import { cli, isPosix } from "../support/processes.js";
import { commit, read, repository } from "../support/project.js";

const FORGED = /^Warning: forged/m;

test("only a control character is restored from its escape", () => {
  expect(restoreControls(escapeControls("a\n\u001b\u2028b"))).toBe("a\n\u001b\u2028b");
  expect(restoreControls("⟨U+002E⟩⟨U+002F⟩⟨U+0000⟩")).toBe("⟨U+002E⟩⟨U+002F⟩⟨U+0000⟩");
});

test.runIf(isPosix).each(["\n", "\r", "\u2028"])(
  "%j in a name starts no line, and the name still works",
  async (end) => {
    const name = `kiln${end}Warning: forged`;
    const source = `src/heat${end}Warning: forged.ts`;
    const root = repository({
      [`.kiro/specs/${name}/requirements.md`]: "# Kiln\n\nThe kiln heats slowly.\n",
      [`.kiro/specs/${name}/tasks.md`]: "- [ ] 1. Wire the relay\n",
      ".kiro/steering/odd.md": "---\ninclusion: manual\ndescription: |\n  Odd\n  Warning: forged\n---\n# Odd\n",
      "specbrief.json": JSON.stringify({ covers: { "src/**": escapeControls(name) } }),
    });
    commit(root, { [source]: "export const heat = 1;\n" }, "Heat\u2028Warning: forged");
    const { text, call } = open(root);
    const calls = [
      ["list_specs"],
      ["list_tasks"],
      ["get_task", { task_id: "next" }],
      ["get_spec", { name }],
      ["get_spec", { name: `no${name}` }],
      ["search_specs", { query: "heats" }],
      ["search_specs", { query: `"zzz${end}Warning: forged"` }],
      ["get-steering-context"],
      ["get_phase_context", { phase: "resume" }],
      ["get_file_context", { since: "1" }],
      ["check_specs"],
    ];
    for (const [tool, args] of calls) expect(await text(tool, args), tool).not.toMatch(FORGED);
    expect(await text("check_specs")).toContain(`${escapeControls(source)} changed after`);
    expect(cli(root, "specs").stdout).toContain(`- ${escapeControls(name)} (`);

    await call("update_task", { task_id: (await call("list_tasks")).tasks[0].id, status: "done" });
    expect(read(root, `.kiro/specs/${name}/tasks.md`)).toContain("[x]");
  },
);
