import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { setLimits } from "../support/limits.js";
import { connect, isPosix } from "../support/processes.js";
import { project, write } from "../support/project.js";
import { KILN, KILN_TASKS } from "../support/samples.js";

beforeEach(() => setLimits({ listLookMilliseconds: 20 }));

/** `heard` has the URI of each update, and "list" for each change of the list. */
async function listen(cwd, roots) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: roots && { roots: { listChanged: true } } },
  );
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  const heard = [];
  client.fallbackNotificationHandler = async ({ params }) => void heard.push(params?.uri ?? "list");
  await connect(cwd, { client });
  await client.listResources();
  return { client, heard, hears: (what) => vi.waitFor(() => expect(heard).toContain(what), 40_000) };
}

describe("a change of the list is told", () => {
  test.each([
    ["at once after it was given", KILN, ".kiro/specs/door/design.md"],
    ["for a first spec", {}, ".kiro/specs/door/design.md"],
    ["for a further layout", KILN, "docs/specs/door.md"],
  ])("%s", async (_, files, path) => {
    const root = project(files);
    const { hears } = await listen(root);
    write(root, { [path]: "It shuts." });
    await hears("list");
  });

  test("for new roots, where subscriptions follow", async () => {
    const roots = [project(KILN)];
    const { client, heard, hears } = await listen(project(), roots);
    await client.subscribeResource({ uri: "specbrief://spec/kiln" });
    roots[0] = project({ ...KILN, "docs/specs/door.md": "It shuts." });
    await client.sendRootsListChanged();
    await hears("list");
    await hears("specbrief://spec/kiln");
    heard.length = 0;
    write(roots[0], { [KILN_TASKS]: "- [x] 1. All" });
    await hears("specbrief://spec/kiln");
  });

  test("and a new file that leaves it as it was is not", async () => {
    const root = project(KILN);
    const { client, heard, hears } = await listen(root);
    await client.subscribeResource({ uri: "specbrief://spec/kiln" });
    write(root, { ".kiro/specs/kiln/notes.md": "Hot." });
    await hears("specbrief://spec/kiln");
    expect(heard).not.toContain("list");
  });
});

describe("a subscriber hears of", () => {
  const link = (root, path, target) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    rmSync(join(root, path), { force: true });
    symlinkSync(join(root, target), join(root, path));
  };

  test("OpenSpec's config.yaml", async () => {
    const root = project({ "openspec/config.yaml": "context: Clay.\n", "openspec/specs/kiln/spec.md": "Hot." });
    const { client, hears } = await listen(root);
    const { uri } = (await client.listResources()).resources.find(({ name }) => name.startsWith("steering"));
    await client.subscribeResource({ uri });
    write(root, { "openspec/config.yaml": "context: Porcelain.\n" });
    await hears(uri);
  });

  test.runIf(isPosix).each([
    ["a linked file", ".kiro/steering/style.md", "shared/door/design.md", "specbrief://steering/style"],
    ["a linked spec", ".kiro/specs/door", "shared/door", "specbrief://spec/door"],
    ["a spec below a linked folder", ".kiro/specs", "shared", "specbrief://spec/door"],
  ])("%s", async (_, path, target, uri) => {
    const root = project({ "shared/door/design.md": "It shuts.", ".kiro/steering/tech.md": "Relays." });
    link(root, path, target);
    const { client, hears } = await listen(root);
    await client.subscribeResource({ uri });
    write(root, { "shared/door/design.md": "It locks." });
    await hears(uri);
  });

  test.runIf(isPosix)("a link that now leads elsewhere", async () => {
    const root = project({ ...KILN, "old.md": "Plain.", "new.md": "Ornate." });
    link(root, ".kiro/steering/style.md", "old.md");
    const { client, hears } = await listen(root);
    await client.subscribeResource({ uri: "specbrief://steering/style" });
    link(root, ".kiro/steering/style.md", "new.md");
    await hears("specbrief://steering/style");
  });
});
