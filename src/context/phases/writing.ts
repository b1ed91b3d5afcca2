import { SpecbriefError } from "../../base/errors.js";
import { FACTS, specSummary } from "../../layouts/facts.js";
import type { CoreRole, Home, Spec } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { rankBy, termsOf } from "../../search/relevance.js";
import { wholeDocument } from "../reply/fit.js";
import type { TemplateCache } from "../templates.js";
import { type PartList, Tier } from "./parts.js";

const MAX_RELATED = 4;

/** A new spec goes into the layout that holds the most. */
function homeForNewSpec({ inventory }: ProjectView): Home | undefined {
  const size = (home: Home): number => inventory.specs.filter((spec) => spec.home === home).length;
  return inventory.homes.filter(({ place }) => place).sort((a, b) => size(b) - size(a))[0];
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
  const home = spec?.home ?? homeForNewSpec(view);
  const target = home?.place?.(role, subject);
  if (!target)
    throw new SpecbriefError(
      "UNSUPPORTED",
      "The project has steering but no place for specs. Name one as specDirs in specbrief.json.",
    );
  const exists = view.inventory.documentsByPath.has(target);
  list.notes.push(exists ? `${target} exists: revise it (get_spec name=${target}).` : `Write it to ${target}.`);
  if (home?.conventions?.[role]) list.notes.push(home.conventions[role]);

  const { document, builtIn } = templates.get(role, view, home);
  if (builtIn)
    list.lines("Template", [document.text()], Tier.core, () => `get-template-context template=${role} gives it.`);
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
