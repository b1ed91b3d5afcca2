import { asText, field } from "../../../markdown/fields.js";
import type { Layout, LayoutScan } from "../../../model/layout.js";
import type { Folder } from "../../../workspace/scan.js";
import { readSettings } from "../../settings.js";
import { guide } from "../../steering.js";
import { gsdConventions } from "./conventions.js";
import { scanRoot } from "./root.js";

const HOME = ".planning";

function scanHome(base: Folder, home: Folder): LayoutScan {
  const code = asText(field(readSettings(home, "config.json")?.fields, "project_code"));
  const prefix = /^[A-Z]\w{0,30}$/i.test(code) ? `${code}-` : "";
  const workstreams = (home.folder("workstreams")?.subfolders() ?? []).map((folder) =>
    scanRoot(folder, folder.name, prefix),
  );
  const roots = [scanRoot(home, "", prefix), ...workstreams];
  const pointer = workstreams.length > 0 ? home.read("active-workstream") : undefined;
  const name = pointer?.text.trim();
  const root = workstreams.find((each) => each.name.toLowerCase() === name?.toLowerCase());
  const active = pointer && name ? { path: pointer.path, name, root } : undefined;
  return {
    specs: roots.flatMap(({ phases }) => phases.map(({ spec }) => spec)),
    guides: roots.flatMap(({ steering }) => steering.map((ref) => guide(ref))),
    loose: roots.flatMap(({ loose }) => loose),
    conventions: gsdConventions(base.path, home.path, { roots, active, prefix }),
  };
}

export const gsd: Layout = {
  id: "GSD",
  markers: [HOME],
  detect: (base) => base.folder(HOME) !== undefined,
  scan(base) {
    const home = base.folder(HOME);
    return home ? scanHome(base, home) : { specs: [] };
  },
};
