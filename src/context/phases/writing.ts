import { unique } from "../../base/collections.js";
import { SpecbriefError } from "../../base/errors.js";
import { FACTS, specSummary } from "../../layouts/facts.js";
import type { CoreRole, Home, Spec } from "../../layouts/model.js";
import { ambiguous } from "../../layouts/names.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { rankBy, termsOf } from "../../search/relevance.js";
import { baseName, isWithin } from "../../workspace/paths.js";
import { wholeDocument } from "../reply/fit.js";
import type { TemplateCache } from "../templates.js";
import { type PartList, Tier } from "./parts.js";

const MAX_RELATED = 4;

/** A new spec goes into the package that its name starts with, and there into the layout that holds the most. */
function placeOfNewSpec({ inventory }: ProjectView, name: string): { home: Home | undefined; subject: string } {
  const size = (home: Home): number => inventory.specs.filter((spec) => spec.home === home).length;
  const homes = inventory.homes.filter(({ place }) => place).sort((a, b) => size(b) - size(a));
  const prefixOf = ({ base }: Home): string | undefined =>
    base
      ? [base, baseName(base)].find((prefix) => name.toLowerCase().startsWith(`${prefix.toLowerCase()}/`))
      : undefined;
  const named = homes.find(({ base }) => base && isWithin(base, name)) ?? homes.find(prefixOf);
  if (named) return { home: named, subject: name.slice((prefixOf(named)?.length ?? 0) + 1) };
  const bases = unique(homes.map(({ base }) => base));
  if (bases.length > 1 && !bases.includes(""))
    throw ambiguous(
      name,
      bases.map((base) => `${base}/${name}`),
    );
  return { home: homes.find(({ base }) => base === "") ?? homes[0], subject: name };
}

async function relatedSpecs(view: ProjectView, list: PartList, own: Spec | undefined): Promise<string[]> {
  const others = view.inventory.specs.filter(
    (spec) => spec !== own && spec.listed !== false && spec.documents.length > 0,
  );
  await view.prepare(
    others.flatMap(({ documents }) => documents.slice(0, 1)),
    FACTS,
  );
  const described = others.map((spec) => ({ spec, summary: specSummary(view, spec) }));
  const ranked = rankBy(described, ({ spec, summary }) => termsOf(`${spec.name} ${spec.name} ${summary}`), list.topic);
  const close = ranked.filter(({ score }) => score > 0 && score >= (ranked[0]?.score ?? 0) / 2).slice(0, MAX_RELATED);
  return close.map(({ item: { spec, summary } }) => `- ${spec.name}${spec.archived ? " (archived)" : ""}: ${summary}`);
}

/** What it takes to write one of a spec's three documents. `subject` is the spec, or the name of a new one. */
export async function writingParts(
  view: ProjectView,
  templates: TemplateCache,
  list: PartList,
  role: CoreRole,
  subject: Spec | string,
): Promise<string> {
  const spec = typeof subject === "string" ? undefined : subject;
  const { home, subject: placed } =
    typeof subject === "string" ? placeOfNewSpec(view, subject) : { home: subject.home, subject };
  const target = home?.place?.(role, placed);
  if (!target)
    throw new SpecbriefError(
      "UNSUPPORTED",
      "The project has steering but no place for specs. Name one as specDirs in specbrief.json.",
    );
  const exists = view.inventory.documentsByPath.has(target);
  list.notes.push(exists ? `${target} exists: revise it (get_spec name=${target}).` : `Write it to ${target}.`);

  const { document, builtIn } = templates.get(role, view, home);
  if (builtIn)
    list.lines(
      "Template",
      [home?.skeletons?.[role] ?? document.text()],
      Tier.core,
      () => "It did not fit: raise maxTokens.",
    );
  else list.excerpts("Template", [wholeDocument(document)], Tier.core, false);

  if (role === "requirements") {
    const outside = spec?.charter?.(view.read).excerpts ?? [];
    if (outside.length > 0) list.excerpts("Goal and requirements", outside, Tier.core, false);
    list.steering("Steering", ["product", "tech"], Tier.optional);
  } else if (role === "design") {
    list.requirements(Tier.core);
    list.steering("Steering", ["tech", "structure"], Tier.optional);
  } else {
    list.documents("Design", list.own("design"), Tier.required);
    list.requirements(Tier.optional);
    list.documents("Supporting design", list.own("reference"), Tier.optional);
  }
  list.lines(
    "Related specs",
    await relatedSpecs(view, list, spec),
    Tier.optional,
    (count) => `And ${count} more (list_specs).`,
  );
  list.otherSteering();
  return target;
}
