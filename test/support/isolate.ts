import { beforeEach } from "vitest";
import { scratch } from "./project.js";

// No test sees the caches, ledgers, git settings or project of whoever runs it.
beforeEach(() => {
  const home = scratch();
  for (const name of Object.keys(process.env))
    if (/^(SPECBRIEF_|CLAUDE_|GIT_|NO_COLOR)/.test(name)) delete process.env[name];
  Object.assign(process.env, {
    HOME: home,
    USERPROFILE: home,
    XDG_CACHE_HOME: `${home}/cache`,
    XDG_STATE_HOME: `${home}/state`,
    XDG_CONFIG_HOME: `${home}/config`,
  });
});
