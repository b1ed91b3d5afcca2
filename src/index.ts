import { parseServerFlags } from "./base/server-flags.js";

const args = process.argv.slice(2);
const flags = parseServerFlags(args);
if (flags) await (await import("./mcp/server.js")).serve(flags);
else await (await import("./cli/program.js")).runCommandLine(args);
