// Where decision records are kept.

import { posix } from "node:path";
import { present } from "../../base/collections.js";
import { asItems, asText, field } from "../../markdown/fields.js";
import { readYaml } from "../../markdown/yaml.js";
import type { Guide } from "../../model/guide.js";
import { baseName, joinPath } from "../../workspace/paths.js";
import type { Folder } from "../../workspace/scan.js";
import { ALWAYS } from "./rules.js";

const NAMES = ["adr", "adrs", "decisions", "decision-records", "architecture-decisions"];
const PARENTS = ["docs/architecture", "doc/architecture", "docs", "doc", "architecture"];
const USUAL_FOLDERS = [...PARENTS.flatMap((parent) => NAMES.map((name) => `${parent}/${name}`)), "adr", "adrs"];
const SETTINGS = [".adr-dir", ".log4brains.yml"] as const;

const isRecord = (path: string): boolean =>
  /^(?:(?:adr|decision)[-_ ]?)?\d/i.test(baseName(path)) && !/^(?:adr|[\d_ -])*template\.md$/i.test(baseName(path));

const tidy = (path: string): string => posix.join(".", path.trim().replaceAll("\\", "/"), ".").replace(/^\.$/, "");

/** The folders that adr-tools or Log4brains was told to use, each with the package that it is for. */
function namedFolders(home: Folder): { path: string; base: string }[] {
  const [plain, settings] = SETTINGS.map((name) => home.read(name)?.text.split(/\r?\n/));
  const project = settings && field(readYaml(settings).fields, "project");
  return [
    ...asItems(field(project, "packages")).map((each) => [field(each, "adrFolder"), field(each, "path")]),
    [field(project, "adrFolder")],
    [plain?.[0]],
  ]
    .map(([path, base]) => ({ path: tidy(asText(path)), base: tidy(asText(base)) }))
    .filter(({ path }) => path !== "");
}

export function decisionsAt(home: Folder): Guide[] {
  const folders = [...namedFolders(home), ...USUAL_FOLDERS.map((path) => ({ path, base: "" }))];
  return folders.flatMap(({ path: folder, base }) =>
    (home.folder(folder)?.allMarkdown() ?? []).filter(isRecord).map(
      (path): Guide => ({
        ref: { path, role: "steering" },
        kind: "decision",
        inclusion: ALWAYS,
        base: present([home.path, base]).reduce(joinPath, ""),
      }),
    ),
  );
}

/** The folder that a path would be a decision record of, or would name the records of. */
export function homeOfDecision(path: string): string | undefined {
  const name = baseName(path);
  if (SETTINGS.some((each) => each === name)) return path.slice(0, -name.length - 1);
  if (!isRecord(path)) return undefined;
  const whole = `/${path.toLowerCase()}`;
  const folder = USUAL_FOLDERS.find((each) => whole.includes(`/${each}/`));
  return folder && `/${path}`.slice(1, whole.indexOf(`/${folder}/`));
}
