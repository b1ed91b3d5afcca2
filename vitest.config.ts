import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Most tests wait for a process or for git, so no core is kept free.
    maxWorkers: "100%",
    // Installing specbrief, or the layouts' own tools, needs the package registry, so each is a project of its own.
    projects: [
      {
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/install/**", "test/owners/**"],
          setupFiles: ["test/support/isolate.ts"],
          testTimeout: 60_000,
        },
      },
      { test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
      {
        test: {
          name: "owners",
          include: ["test/owners/*.test.ts"],
          globalSetup: ["test/owners/install.ts"],
          setupFiles: ["test/support/isolate.ts"],
          testTimeout: 300_000,
        },
      },
    ],
  },
});
