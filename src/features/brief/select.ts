import { present, sum, unique } from "../../base/collections.js";
import { formatRange, type LineRange } from "../../base/ranges.js";
import { clip, listSome } from "../../base/text.js";
import { estimateTokens } from "../../base/tokens.js";
import { pathsIn } from "../../markdown/code-names.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import type { Excerpt } from "../../model/documents.js";
import { placeOf, type Requirement, requirementsIn } from "../../model/requirements.js";
import { scopeOf } from "../../model/spec.js";
import type { TaskDetails } from "../../model/task.js";
import type { ProjectSnapshot } from "../../project/snapshot.js";
import type { Budget } from "../../reply/budget.js";
import { costOf, fit } from "../../reply/fit.js";
import { type Passage, partialQuote, quote, renderPassage } from "../../reply/passage.js";
import { statusOf, taskLine } from "../../reply/task-lines.js";
import { topicOf } from "../../search/relevance.js";
import {
  type Cited,
  citedBy,
  detailsOf,
  namedBy,
  requirementsOf,
  type SpecRequirements,
} from "../../tasks/citations.js";
import { bestFirst, distinctLeaves, inferCriteria, quoteCriteria, scoreCriteria } from "./criteria.js";
import { chooseDesign, type DesignSource } from "./design.js";
import type { BriefRequest } from "./gather.js";
import { closingLines, DESIGN_TITLE, dependencyLines, fieldLines, steeringLine } from "./render.js";
import { type Surroundings, steeringPointers, surroundingsOf } from "./surroundings.js";
import { type TaskTopic, taskTopicOf } from "./topic.js";

export const BRIEF_TOKENS = 1_500;
/** A task's own text beyond this adds to the default budget. */
const OWN_TEXT_TOKENS = 1_000;
const CRITERIA_WEIGHT = 0.4;
/** What is left for design after criteria that were inferred, or inherited from a whole phase. */
const INFERRED_ROOM = 0.45;
/** The most of the room for design that what a task brings of its own may take. */
const OWN_DESIGN_SHARE = { spec: 0.7, plan: 0.7, task: 1 };
const MAX_RELATED = 3;
const HEADER_TOKENS = 30;
const POINTER_TOKENS = 55;

export interface CriteriaGroup {
  readonly title: string;
  readonly inferred: boolean;
  readonly passages: Passage[];
}

/** What the budget bought. */
export interface Brief extends Surroundings {
  readonly head: string[];
  readonly own: Passage[];
  readonly listed: string[];
  readonly criteria: CriteriaGroup[];
  readonly unresolved: string[];
  readonly unresolvedLine: string | undefined;
  readonly waits: string[];
  readonly design: Passage[];
  readonly steering: string[];
  readonly closing: string[];
}

export function passagesOf({ own, criteria, design }: Brief): Passage[] {
  return [...own, ...criteria.flatMap(({ passages }) => passages), ...design];
}

const detailedRanges = ({ generated = [], log = [] }: TaskDetails): LineRange[] => [...generated, ...log];

/** The tokens by which a long task raises the default budget. */
export function excessOf({ document, details, full }: BriefRequest): number {
  const tokens = (ranges: readonly LineRange[]): number => sum(ranges, (range) => document.tokens(range));
  const own = [
    ...details.body,
    ...(document.lines.length > 0 && details.citations.length === 0 ? (details.criteria ?? []) : []),
  ];
  return Math.max(0, tokens(own) - OWN_TEXT_TOKENS) + (full ? tokens(detailedRanges(details)) : 0);
}

/** Fills a brief part by part, in order of priority, each from what the earlier ones left. */
class BriefSelector {
  private readonly subject: TaskTopic;
  private readonly requirements: SpecRequirements;
  private readonly omitted: string[] = [];

  constructor(
    private readonly project: ProjectSnapshot,
    private readonly request: BriefRequest,
    private readonly budget: Budget,
  ) {
    this.subject = taskTopicOf(request.task, request.document, request.details);
    this.requirements = requirementsOf(project, scopeOf(request.task.list));
  }

  select(): Brief {
    const { budget } = this;
    const { task, details } = this.request;
    const head = present([
      budget.charge(`# ${task.id} (${statusOf(task)})${details.fields ? ` ${clip(details.fields.title, 160)}` : ""}`),
      task.parent && budget.offer(`Part of ${task.parent.localId}: ${clip(task.parent.entry.title, 120)}`),
    ]);
    // Pointers to what does not fit must themselves fit.
    const body = budget.holding(Math.min(POINTER_TOKENS, budget.total / 5), () => this.body());
    return { ...body, head, closing: present([...body.closing, this.pointers()]) };
  }

  private body(): Omit<Brief, "head"> {
    const { project, budget } = this;
    const { task, details, history } = this.request;
    const around = surroundingsOf(project, task);
    const own = this.ownText();
    const cited = this.citations();
    const unresolved =
      cited.unresolved.length > 0
        ? budget.offer(
            `Citations unresolved: ${listSome(
              cited.unresolved.map((each) => clip(each, 50)),
              10,
              "; ",
            )}`,
          )
        : undefined;
    const waits = budget.takeLines(dependencyLines(around), budget.left * 0.7);
    const subtasks = budget.takeLines(
      task.children.slice(0, 20).map((child) => taskLine(child)),
      budget.left * 0.6,
    );
    if (subtasks.length < task.children.length)
      this.omitted.push(`${task.children.length - subtasks.length} more subtasks (list_tasks)`);
    const inherited = this.parentText();
    const fields = budget.takeLines(fieldLines(task, details, own.length === 0), budget.left * 0.7);
    const criteria = this.criteria(cited);

    const closing = closingLines(around, history);
    const tail = Math.min(
      budget.left / 4,
      sum([...closing, steeringLine(steeringPointers(project, task, details.files))], (line) => budget.cost(line)),
    );
    const design = this.design(criteria.shown, budget.left - tail - 12);
    if (design.length > 0) budget.charge(DESIGN_TITLE);
    const files =
      details.files.length > 0 ? details.files : design.flatMap(({ text }) => text.split("\n").flatMap(pathsIn));
    const steering = steeringPointers(project, task, files);
    // The last line names the task after this one, and is the last to give way.
    const last = present([steeringLine(steering), ...closing].reverse().map((line) => budget.offer(line))).reverse();
    return {
      ...around,
      own: [...own, ...inherited],
      listed: [...subtasks, ...fields],
      criteria: criteria.groups,
      unresolved: cited.unresolved,
      unresolvedLine: unresolved,
      waits,
      design,
      steering,
      closing: last,
    };
  }

  /** Quotes lines of the task's own file, and notes what is left out. */
  private quoteOwn(ranges: readonly LineRange[], room: number): Passage[] {
    const { document } = this.request;
    if (ranges.length === 0) return [];
    const whole = quote(document, ranges);
    const isCompact = ranges.every((range, index) => index === 0 || range.start - (ranges[index - 1]?.end ?? 0) < 6);
    if (isCompact && this.budget.offer(renderPassage(whole), this.budget.left - room)) return [whole];
    const { passages, omitted } = fit(this.budget, { document, ranges }, room);
    this.noteOmitted(omitted);
    return passages;
  }

  private ownText(): Passage[] {
    const { budget, request } = this;
    const { document, details, full } = request;
    const ranges = full
      ? [...details.body, ...detailedRanges(details)].sort((a, b) => a.start - b.start)
      : details.body;
    const passages = this.quoteOwn(ranges, Math.max(budget.left * 0.85, Math.min(budget.left, 120)));
    if (full) return passages;
    const { kept } = details;
    if (!kept) {
      if (details.log?.length) this.omitted.push("its notes (full_details)");
      return passages;
    }
    const passage = partialQuote(document, kept.range, "from its prompt", kept.text, [
      { ...kept.range, tokens: estimateTokens(kept.text) },
    ]);
    if (budget.offer(renderPassage(passage), budget.left * 0.6)) return [...passages, passage];
    this.omitted.push("the restrictions in its prompt (full_details)");
    return passages;
  }

  /** A parent is never itself next while it has open subtasks, so what it says must reach them. */
  private parentText(): Passage[] {
    const { parent, ref } = this.request.task;
    const details = parent?.ref === ref ? detailsOf(this.project, parent) : undefined;
    const [first] = details?.body ?? [];
    if (
      !details ||
      !first ||
      !/^\s*[-*+]/.test(details.description) ||
      this.request.document.blockAt(first.start)?.kind === "heading"
    )
      return [];
    const passage = { ...quote(this.request.document, details.body), trail: "its parent" };
    if (this.budget.offer(renderPassage(passage), this.budget.left * 0.88)) return [passage];
    this.omitted.push(`${this.placeName(this.request.document, first)} its parent`);
    return [];
  }

  /** A parent that cites nothing stands for what its subtasks cite. */
  private citations(): Cited {
    const { project, request, requirements } = this;
    const cited = citedBy(project, request.task, requirements);
    if (cited.found.length > 0 || cited.unresolved.length > 0) return cited;
    return {
      found: unique(request.task.children.slice(0, 50).flatMap((child) => citedBy(project, child, requirements).found)),
      unresolved: [],
    };
  }

  private criteria({ found, from }: Cited): { groups: CriteriaGroup[]; shown: Requirement[] } {
    const { budget, request, requirements } = this;
    const { index, inherited } = requirements;
    const mentioned = distinctLeaves(namedBy(this.project, request.task, requirements));
    const leaves = distinctLeaves([...mentioned, ...found]);
    const mustRank = (): Map<string, number> => scoreCriteria(index, this.subject.topic);
    const origin =
      mentioned.length > 0 ? "" : from === "spec" ? " (its phase's)" : from ? ` (cited by ${from.localId})` : "";
    budget.spend(budget.cost(`## Criteria${origin}`));

    // What the task names itself comes before what its whole plan must meet.
    const named = sum(mentioned, (leaf) => budget.costOfLines(leaf.document, leaf) + HEADER_TOKENS);
    const own = this.quoteOwn(
      request.details.criteria ?? [],
      Math.max(0, budget.left - named) * (leaves.length > 0 ? 0.35 : 0.9),
    );
    // A plan's or a phase's requirements are shared by many tasks, so they leave room for this one's design.
    const room = inherited
      ? Math.min(budget.left * 0.9, Math.max(named + HEADER_TOKENS, budget.left * INFERRED_ROOM))
      : budget.left;
    const fitsWhole = sum(leaves, (leaf) => budget.costOfLines(leaf.document, leaf) + HEADER_TOKENS) <= room;
    const cited = quoteCriteria(
      budget,
      fitsWhole ? leaves : distinctLeaves([...mentioned, ...bestFirst(leaves, mustRank())]),
      room,
      fitsWhole ? found : [],
    );
    if (cited.left.length > 0)
      this.omitted.push(
        `criteria ${listSome(
          cited.left.map(({ id }) => clip(id, 30)),
          8,
        )} (section=ID)`,
      );

    // A story tag says whom the task serves. The functional requirements behind it are still to be found.
    const isStoryOnly = leaves.length > 0 && found.every(({ kind }) => kind === "story");
    const known = new Set(leaves.map(placeOf));
    const isOpen = (each: Requirement): boolean =>
      !known.has(placeOf(each)) &&
      !inherited?.requirements.includes(each.document) &&
      !(isStoryOnly && each.kind === "story");
    const infers = isStoryOnly || (leaves.length === 0 && own.length === 0);
    const guesses = infers
      ? inferCriteria(index.criteria.filter(isOpen), mustRank(), isStoryOnly ? MAX_RELATED : undefined)
      : [];
    const heading = isStoryOnly ? "## Related requirements (inferred)" : "## Criteria (inferred: none is cited)";
    if (guesses.length > 0) budget.spend(budget.cost(heading));
    const inferred = quoteCriteria(budget, guesses, budget.left * (isStoryOnly ? INFERRED_ROOM / 2 : INFERRED_ROOM));

    const groups = [
      { title: `## Criteria${origin}`, inferred: false, passages: [...own, ...cited.passages] },
      { title: heading, inferred: true, passages: inferred.passages },
    ];
    return { groups, shown: [...cited.shown, ...inferred.shown] };
  }

  private design(criteria: readonly Requirement[], room: number): Passage[] {
    const { project, budget, request, subject } = this;
    const { task, details, document } = request;
    const stop = budget.left - room;
    const ownRanges = details.design ?? [];
    const { designFrom, designWeight } = task.list.layout.conventions;
    const share = OWN_DESIGN_SHARE[designFrom];
    const own = this.quoteOwn(
      ownRanges,
      costOf(budget, { document, ranges: ownRanges }) <= room * share ? room : room * share,
    );

    const sources = (task.list.spec?.documents ?? []).flatMap((ref): DesignSource[] => {
      const weight = designWeight(ref, task.list);
      const source = weight && project.read(ref);
      // A document of criteria has had its turn. One without any, such as a proposal, holds decisions.
      const isCriteria = source && ref.role === "requirements" && source.derive(requirementsIn).length > 0;
      return source && !isCriteria ? [{ document: source, weight }] : [];
    });
    const topic = topicOf(
      [[criteria.map((each) => each.document.text(each)).join("\n"), CRITERIA_WEIGHT]],
      subject.topic,
    );
    const { passages, left } = chooseDesign(
      budget,
      sources,
      {
        ...subject,
        topic,
        designFrom,
        criteria,
        index: this.requirements.index,
      },
      budget.left - stop,
    );
    for (const unit of left.slice(0, 2))
      this.omitted.push(`${this.placeName(unit.document, unit)} ${clip(unit.heading, 30)}`);
    return [...own, ...passages];
  }

  private placeName({ path }: MarkdownDocument, range: LineRange): string {
    return `${path.slice(this.request.task.list.path.length + 1) || path}:${formatRange(range)}`;
  }

  private noteOmitted({ document, ranges }: Excerpt): void {
    const first = ranges[0];
    const last = ranges.at(-1);
    if (first && last) this.omitted.push(this.placeName(document, { start: first.start, end: last.end }));
  }

  /** The calls that would give more. */
  private pointers(): string | undefined {
    const { name, spec } = this.request.task.list;
    for (let shown = this.omitted.length; shown > 0; shown--) {
      const line = this.budget.offer(`More (get_spec name=${name} section=…): ${listSome(this.omitted, shown, "; ")}`);
      if (line) return line;
    }
    if (this.omitted.length > 0) return this.budget.charge("More did not fit: raise maxTokens.");
    return !spec ? undefined : this.budget.offer(`More: search_specs spec=${name}, or get_spec with outline.`);
  }
}

export function selectBrief(project: ProjectSnapshot, request: BriefRequest, budget: Budget): Brief {
  return new BriefSelector(project, request, budget).select();
}
