import { parseServerFlags } from "./base/server-flags.js";

const args = process.argv.slice(2);
const flags = parseServerFlags(args);
if (flags) void import("./mcp/server.js").then(({ serve }) => serve(flags));
else void import("./cli/program.js").then(({ runCommandLine }) => runCommandLine(args));
