import { under } from "../../support/project.js";

export default {
  files: {
    "CLAUDE.md": "| Files | Spec |\n| --- | --- |\n| `src/press/**` | `docs/specs/press.md` |\n",
    ...under("docs/specs", {
      "README.md": "One file for each part of the cider mill.\n",
      "press.md": `# Press

The press squeezes pulp in three steps, and rests between them so that the juice can run.

## Interface

\`squeeze(bar: number)\` in \`src/press/ram.ts\` moves the ram. \`src/press/gone.ts\` logs it.

## Edge cases

A torn cloth shows as a sudden fall in pressure, and stops the ram.
`,
      "vats.md":
        "# Vats\n\nJuice ferments in numbered vats until its gravity stops falling.\n\n## Changelog\n\n- Six vats.\n",
      "contract-press-vats.md": "# Press and vats\n\nThe press fills one vat at a time, and names the orchard.\n",
      "2031-09-01-bottling.md": "# Bottling\n\nStatus: done\n\nA line that fills and caps six bottles at once.\n",
    }),
  },
  source: "src/press/ram.ts",
  query: "torn clothe",
  section: "Edge cases",
};
