import { unique } from "../base/collections.js";
import { asFailure } from "../base/errors.js";
import { globMatcher, globProblem, type PathMatcher } from "../base/glob.js";
import { clip } from "../base/text.js";
import { splitPatterns } from "../layouts/facts.js";
import type { Spec } from "../layouts/model.js";
import { matchSpecs } from "../layouts/names.js";
import type { ProjectView } from "../layouts/project-view.js";
import { MarkdownDocument } from "../markdown/document.js";
import { CONFIG_FILE } from "../workspace/config.js";
import { joinPath } from "../workspace/paths.js";
import { Scan } from "../workspace/scan.js";
import { MENTIONS } from "./mentions.js";

const INSTRUCTION_FILES = ["CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md"];

/** A stated pairing of source files with a spec. */
export interface Route {
  readonly spec: Spec;
  readonly pattern: string;
  readonly matches: PathMatcher;
  readonly source: string;
  /** `covers` is 0, and wins over a table. */
  readonly tier: number;
}

function route(spec: Spec, pattern: string, source: string, tier: number): Route {
  return { spec, pattern, matches: globMatcher(pattern), source, tier };
}

function instructionFiles(view: ProjectView): MarkdownDocument[] {
  const { root } = new Scan(view.workspace);
  const paths = INSTRUCTION_FILES.flatMap(
    (path) => (path.includes("/") ? root.folder(".claude")?.file("CLAUDE.md") : root.file(path)) ?? [],
  );
  return paths.flatMap((path) => {
    try {
      return new MarkdownDocument(path, view.workspace.read(path).text);
    } catch (error) {
      view.warn(asFailure(error).message);
      return [];
    }
  });
}

/** A text that differs whenever a routing table may. */
export function routingState(view: ProjectView): string {
  return INSTRUCTION_FILES.map((path) => view.workspace.stat(path)?.ctimeMs).join();
}

function itemsOf(cell: string): string[] {
  const spans = [...cell.matchAll(/`([^`]+)`|\]\(([^()]+)\)/g)].map(([, code, link]) => code ?? link ?? "");
  return (spans.length > 0 ? spans : [cell.replace(/<br ?\/?>/g, ",").replace(/\\(?=[*_])/g, "")]).flatMap(
    splitPatterns,
  );
}

function tableRoutes(view: ProjectView, document: MarkdownDocument): Route[] {
  const cellsAt = (line: number): string[] => document.line(line).slice(0, 4_000).split("|").slice(1);
  return document.blocks.flatMap(({ kind, start, end }) => {
    if (kind !== "table") return [];
    const header = cellsAt(start);
    const routes: Route[] = [];
    for (let line = start + 2; line <= end; line++) {
      const cells = cellsAt(line).map((cell, column) => {
        const items = itemsOf(cell);
        // A bare name counts only in a column about specs, as a skill may have the same name.
        const names = items
          .map((item) => item.replace(/#.*/, ""))
          .filter((item) => /\.md$|specs?\//i.test(item) || /spec/i.test(header[column] ?? ""));
        const specs = names.flatMap((name) => {
          const found = matchSpecs(view.inventory, name);
          return found.length === 1 ? found : [];
        });
        return { specs, patterns: items.filter((item) => /[*/]|\.\w+$/.test(item) && !/\s|\.md$/i.test(item)) };
      });
      const patterns = cells.find((cell) => cell.specs.length === 0 && cell.patterns.length > 0)?.patterns ?? [];
      for (const spec of unique(cells.flatMap((cell) => cell.specs))) {
        for (const pattern of patterns) routes.push(route(spec, pattern, `${document.path}:${line}`, 1));
      }
    }
    return routes;
  });
}

/** The rules that `specbrief.json`, these specs' front matter and the agent's instructions state. */
export function statedRoutes(view: ProjectView, specs: readonly Spec[]): Route[] {
  const configured = Object.entries(view.inventory.config.covers).flatMap(([pattern, names]) =>
    names.flatMap((name) => {
      const [spec, another] = matchSpecs(view.inventory, name);
      if (spec && !another) return route(spec, pattern, CONFIG_FILE, 0);
      view.warn(`${CONFIG_FILE}: covers names "${clip(name, 60)}", which is ${spec ? "several specs" : "no spec"}.`);
      return [];
    }),
  );
  const own = specs.flatMap((spec) =>
    spec.documents.flatMap((ref) =>
      (view.facet(ref, MENTIONS)?.covers ?? []).flatMap((pattern) => {
        const problem = globProblem(pattern);
        if (problem) view.warn(`${ref.path}: a covers pattern ${problem} and is ignored.`);
        const inPackage = spec.home.base
          ? [joinPath(spec.home.base, pattern.includes("/") ? pattern : `**/${pattern}`)]
          : [];
        const patterns = spec.home.base && !pattern.startsWith(spec.home.base) ? inPackage : [pattern];
        return patterns.map((each) => route(spec, each, "its front matter", 0));
      }),
    ),
  );
  return [...configured, ...own, ...instructionFiles(view).flatMap((document) => tableRoutes(view, document))];
}
