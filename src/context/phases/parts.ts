import { present } from "../../base/collections.js";
import type { DocumentRef, Excerpt, Role, Spec, SteeringRole } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import type { Terms } from "../../search/relevance.js";
import type { Part } from "../reply/assemble.js";
import { wholeDocument } from "../reply/fit.js";
import { mostRelevantFirst } from "../reply/orders.js";
import { describeCondition, isPlaceholder, steeringFor } from "../steering.js";

/** The goal and the plan are cut last, then the other required parts; optional ones get what is left. */
export const Tier = { core: 0, required: 1, optional: 2 } as const;

/** Collects the parts of one phase's reply. */
export class PartList {
  readonly parts: Part[] = [];
  /** The titles of required parts that do not exist. */
  readonly missing: string[] = [];
  readonly notes: string[] = [];
  private readonly used = new Set<DocumentRef>();

  constructor(
    private readonly view: ProjectView,
    private readonly spec: Spec | undefined,
    readonly topic: Terms,
  ) {}

  excerpts(title: string, excerpts: readonly Excerpt[], tier: number, byRelevance = true): void {
    const filled = excerpts.filter(({ ranges }) => ranges.length > 0);
    if (filled.length === 0 && tier < Tier.optional) this.missing.push(title);
    for (const excerpt of filled)
      this.parts.push({
        title,
        tier,
        excerpt,
        order: byRelevance ? () => mostRelevantFirst(excerpt, this.topic) : undefined,
      });
  }

  /** A document appears once, under the first title that asks for it. */
  documents(title: string, refs: readonly DocumentRef[], tier: number, byRelevance = true): void {
    const fresh = refs.filter((ref) => !this.used.has(ref));
    for (const ref of fresh) this.used.add(ref);
    if (fresh.length > 0 || refs.length === 0)
      this.excerpts(title, present(fresh.map(this.view.read)).map(wholeDocument), tier, byRelevance);
  }

  lines(title: string, lines: readonly string[], tier: number, rest: (count: number) => string): void {
    if (lines.length > 0) this.parts.push({ title, tier, lines, rest });
  }

  skip(refs: readonly DocumentRef[]): void {
    for (const ref of refs) this.used.add(ref);
  }

  own(...roles: readonly Role[]): DocumentRef[] {
    return this.spec?.documents.filter(({ role }) => roles.includes(role)) ?? [];
  }

  /** The spec's requirements, with its part of the roadmap where it has one. */
  requirements(tier: number): void {
    const [outside, own] = [this.spec?.charter?.(this.view.read).excerpts ?? [], this.own("requirements")];
    if (outside.length > 0) this.excerpts("Goal and requirements", outside, Math.min(tier, Tier.required), false);
    if (own.length > 0 || outside.length === 0)
      this.documents(outside.length > 0 ? "Decisions" : "Requirements", own, tier);
  }

  /** Steering of these roles. Where one is lacking, what covers the whole project stands in for it. */
  steering(title: string, roles: readonly SteeringRole[], tier: number): void {
    const always = steeringFor(this.view, [], this.spec)
      .filter(({ applies }) => applies)
      .map(({ ref }) => ref);
    const withRole = (role: Role): DocumentRef[] => always.filter((ref) => ref.role === role);
    const standIns = withRole("charter").length > 0 ? withRole("charter") : withRole("steering");
    const refs = [...roles.flatMap(withRole), ...(roles.some((role) => withRole(role).length === 0) ? standIns : [])];
    const unfilled = refs.filter((ref) => this.view.read(ref)?.derive(isPlaceholder));
    for (const { path } of unfilled) this.notes.push(`${path} is still an unfilled template.`);
    const filled = refs.filter((ref) => !unfilled.includes(ref));
    if (filled.length > 0 || unfilled.length === 0) this.documents(title, filled, tier);
  }

  /** Points to the steering that was not included. */
  otherSteering(): void {
    const rest = steeringFor(this.view, [], this.spec).filter(
      ({ ref, applies }) => !applies || (ref.role === "steering" && !this.used.has(ref)),
    );
    const lines = rest.map((each) => (each.applies ? `- ${each.ref.path}` : describeCondition(each)));
    this.lines("Other steering", lines, Tier.optional, (count) => `And ${count} more (get-steering-context).`);
  }

  /** The documents of the spec's layout that say where work stands. */
  state(): DocumentRef[] {
    const homes = this.spec ? [this.spec.home] : this.view.inventory.homes;
    return homes.flatMap(({ loose }) => loose?.filter(({ role }) => role === "state") ?? []);
  }
}
