import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { inject } from "vitest";
import { read } from "../support/project.js";

/** Runs a package's command in a project, with the test's scratch home and nothing sent anywhere. */
export function commandOf(name, root) {
  const folder = join(inject("owners"), "node_modules", name);
  const [script] = Object.values(JSON.parse(read(folder, "package.json")).bin);
  const env = {
    ...process.env,
    XDG_DATA_HOME: join(process.env.HOME, "data"),
    APPDATA: join(process.env.HOME, "data"),
    LOCALAPPDATA: join(process.env.HOME, "data"),
    BACKLOG_CWD: root,
    DO_NOT_TRACK: "1",
    OPENSPEC_TELEMETRY: "0",
    OPENSPEC_NO_UPDATE_CHECK: "1",
  };
  return (...args) =>
    execFileSync(process.execPath, [join(folder, script), ...args], {
      cwd: root,
      env,
      encoding: "utf8",
      stdio: "pipe",
    });
}
