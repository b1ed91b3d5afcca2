import { expect, test } from "vitest";
import { open } from "../support/engine.js";

const steering = (front) =>
  open({ ".kiro/steering/screens.md": `---\n${front}\n---\nUse ochre.\n` }).text("get-steering-context", {
    files: ["src/menu.tsx"],
  });
const matching = (pattern) => `inclusion: fileMatch\nfileMatchPattern: "${pattern}"`;

test.each(["**/*.@(ts|tsx)", "**/*.ts?(x)", "src/*.(js|tsx)", "*.css|*.tsx"])(
  "steering for %s applies",
  async (pattern) => {
    expect(await steering(matching(pattern))).toContain("Use ochre");
  },
);

test.each([matching("**/!(*.test).tsx"), matching("**/*.+(ts|tsx)"), "inclusion: alway", "inclusion: fileMatch"])(
  "steering with %s is warned of",
  async (front) => {
    expect(await steering(front)).toMatch(/Warning: .kiro\/steering\/screens.md: /);
  },
);
