import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Installing needs the package registry and takes minutes, so it is a project of its own.
    projects: [
      {
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/install/**"],
          setupFiles: ["test/support/isolate.ts"],
          testTimeout: 60_000,
        },
      },
      { test: { name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
    ],
  },
});
