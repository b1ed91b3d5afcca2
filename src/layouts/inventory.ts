import { getOrAdd, present, unique } from "../base/collections.js";
import { causeOf } from "../base/errors.js";
import { CONFIG_FILE, type Config, defaultConfig, parseConfig } from "../workspace/config.js";
import type { Git } from "../workspace/git.js";
import type { Problem } from "../workspace/listing.js";
import { foldersAbove, joinPath, withoutExtension } from "../workspace/paths.js";
import type { Folder, Scan } from "../workspace/scan.js";
import { configuredSpecs, configuredSteering } from "./adapters/configured.js";
import type { Contents, DocumentRef, Home, Role, Spec } from "./model.js";
import { FALLBACK_LAYOUT, LAYOUTS } from "./registry.js";

const PACKAGE_DEPTH = 3;
const STEERING_ORDER: readonly Role[] = ["product", "tech", "structure", "charter", "steering"];

/** What a project holds, by names and paths alone. */
export interface Inventory {
  readonly config: Config;
  readonly homes: readonly Home[];
  /** Active specs first. */
  readonly specs: readonly Spec[];
  readonly specsByName: ReadonlyMap<string, Spec>;
  readonly steering: readonly DocumentRef[];
  readonly loose: readonly DocumentRef[];
  readonly documents: readonly DocumentRef[];
  readonly documentsByPath: ReadonlyMap<string, DocumentRef>;
  readonly owners: ReadonlyMap<DocumentRef, Spec>;
  readonly folders: readonly string[];
  readonly problems: readonly Problem[];
}

export const holdsLayout = (folder: Folder): boolean => LAYOUTS.some((layout) => layout.detect(folder));

function readConfig(scan: Scan): Config {
  const file = scan.root.read(CONFIG_FILE);
  if (!file) return defaultConfig();
  const { config, complaints } = parseConfig(file.text);
  for (const message of complaints) scan.report({ path: file.path, message });
  return config;
}

function packagesBelow(folder: Folder, depth: number): Folder[] {
  // Reading it makes a change to it a reason to look again.
  folder.read(".gitignore");
  return folder
    .subfolders()
    .filter(({ name }) => name !== "vendor")
    .flatMap((inner) => {
      if (holdsLayout(inner)) return inner;
      return depth > 1 && !inner.folder(".git") && !inner.file(".git") ? packagesBelow(inner, depth - 1) : [];
    });
}

async function findPackages(scan: Scan, git: Git | undefined): Promise<Folder[]> {
  const found = packagesBelow(scan.root, PACKAGE_DEPTH);
  try {
    const ignored = await git?.ignored(found.map(({ path }) => path));
    return found.filter(({ path }) => !ignored?.has(path));
  } catch (error) {
    scan.report({ path: ".gitignore", message: `was not applied to packages: ${causeOf(error)}.` });
    return found;
  }
}

function findHomes(scan: Scan, bases: readonly Folder[], config: Config): Home[] {
  const homes = bases.flatMap((base) =>
    LAYOUTS.filter((layout) => layout.detect(base)).map((layout): Home => {
      const folders = layout.markers.map((marker) => base.folder(marker)?.path ?? joinPath(base.path, marker));
      return { ...layout.scan(base), layout: layout.id, base: base.path, folders };
    }),
  );
  const configured = (paths: readonly string[], read: (folder: Folder) => Contents): Home[] =>
    present(paths.map((path) => scan.configuredFolder(path))).map((folder) => ({
      ...read(folder),
      layout: CONFIG_FILE,
      base: "",
      folders: [folder.path],
    }));
  return [
    ...homes.filter(({ layout }) => layout !== FALLBACK_LAYOUT.id),
    ...configured(config.steeringDirs, configuredSteering),
    ...configured(config.specDirs, configuredSpecs),
    ...homes.filter(({ layout }) => layout === FALLBACK_LAYOUT.id),
  ];
}

/** `searchPackages` allows a look below the root where the root itself holds no layout. */
export async function takeInventory(scan: Scan, git: Git | undefined, searchPackages: boolean): Promise<Inventory> {
  const config = readConfig(scan);
  const bases = holdsLayout(scan.root) ? [scan.root] : searchPackages ? await findPackages(scan, git) : [];
  const homes = findHomes(scan, bases, config);

  const documentsByPath = new Map<string, DocumentRef>();
  const claim = (refs: readonly DocumentRef[] = []): DocumentRef[] =>
    refs.filter((ref) => !documentsByPath.has(ref.path) && documentsByPath.set(ref.path, ref));
  const [found, steering, loose] = [[] as Spec[][], [] as DocumentRef[][], [] as DocumentRef[][]];
  for (const home of homes) {
    const unclaimed = home.specs.filter(({ documents }) => !documents.some(({ path }) => documentsByPath.has(path)));
    found.push(
      unclaimed.map((spec) => ({
        ...spec,
        documents: claim(spec.documents),
        home,
        name: joinPath(home.base, spec.name),
      })),
    );
    steering.push(claim(home.steering));
    loose.push(claim(home.loose));
  }

  const specsByName = new Map<string, Spec>();
  for (const spec of found.flat().sort((a, b) => Number(a.archived ?? false) - Number(b.archived ?? false))) {
    const folder = spec.documents[0]?.path === spec.path ? withoutExtension(spec.path) : spec.path;
    const name = [spec.name, folder, spec.path].find((each) => !specsByName.has(each));
    if (name !== undefined) specsByName.set(name, { ...spec, name });
  }
  const specs = [...specsByName.values()];
  scan.finish();
  return {
    config,
    homes,
    specs,
    specsByName,
    steering: steering.flat().sort((a, b) => STEERING_ORDER.indexOf(a.role) - STEERING_ORDER.indexOf(b.role)),
    loose: loose.flat(),
    documents: [...documentsByPath.values()],
    documentsByPath,
    owners: new Map(specs.flatMap((spec) => spec.documents.map((ref) => [ref, spec]))),
    folders: unique(homes.flatMap((home) => home.folders)),
    problems: scan.problems,
  };
}

/** Sorts a scan's folders by the spec that each lies in. The key `undefined` has those that all specs share. */
export function foldersBySpec(scan: Scan, { specs }: Inventory): Map<Spec | undefined, string[]> {
  const byPath = new Map(specs.filter((spec) => spec.listed !== false).map((spec) => [spec.path, spec]));
  const groups = new Map<Spec | undefined, string[]>();
  for (const path of scan.listedFolders) {
    const owner = [path, ...foldersAbove(path)].map((folder) => byPath.get(folder)).find(Boolean);
    getOrAdd(groups, owner, () => []).push(path);
  }
  return groups;
}

/** The spec folders that git can be asked about. */
export function foldersInside({ folders }: Inventory): string[] {
  return folders.filter((folder) => !folder.startsWith(".."));
}
