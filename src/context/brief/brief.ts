import { present, sum, unique } from "../../base/collections.js";
import { formatRange, type LineRange } from "../../base/ranges.js";
import { clip, listSome } from "../../base/text.js";
import { estimateTokens } from "../../base/tokens.js";
import { resolveCitations } from "../../layouts/citations.js";
import type { Excerpt, Role, Task, TaskDetails } from "../../layouts/model.js";
import type { ProjectView } from "../../layouts/project-view.js";
import { placeOf, type Requirement, requirementsIn } from "../../layouts/requirements.js";
import {
  type Cited,
  citedBy,
  detailsOf,
  requirementsOf,
  type SpecRequirements,
} from "../../layouts/spec-requirements.js";
import type { MarkdownDocument } from "../../markdown/document.js";
import { pathsIn } from "../../markdown/mentions.js";
import { topicOf } from "../../search/relevance.js";
import type { Budget } from "../reply/budget.js";
import { costOf, fit } from "../reply/fit.js";
import { type Passage, partialQuote, quote, renderPassage, renderPassages } from "../reply/passage.js";
import type { TaskHistory } from "../task-history.js";
import { bestFirst, distinctLeaves, inferCriteria, quoteCriteria, scoreCriteria } from "./criteria.js";
import { chooseDesign, type DesignSource } from "./design.js";
import { type Subject, subjectOf } from "./subject.js";
import {
  closingLines,
  dependencyLines,
  frontMatterLines,
  type Surroundings,
  statusOf,
  steeringLine,
  steeringPointers,
  surroundingsOf,
  taskLine,
} from "./surroundings.js";

export const BRIEF_TOKENS = 1_500;
/** A task's own text beyond this adds to the default budget. */
const OWN_TEXT_TOKENS = 1_000;
const CRITERIA_WEIGHT = 0.4;
/** What is left for design after criteria that were inferred, or inherited from a whole phase. */
const INFERRED_ROOM = 0.45;
const MAX_RELATED = 3;
const HEADER_TOKENS = 30;
const POINTER_TOKENS = 55;
const DESIGN_WEIGHTS: Partial<Record<Role, number>> = {
  design: 1,
  reference: 1,
  requirements: 0.6,
  other: 0.5,
};

export interface Brief extends Surroundings {
  readonly text: string;
  readonly passages: Passage[];
  readonly criteria: { passage: Passage; inferred: boolean }[];
  readonly design: Passage[];
  readonly unresolved: string[];
  readonly steering: string[];
}

export interface BriefRequest {
  readonly task: Task;
  readonly document: MarkdownDocument;
  readonly details: TaskDetails;
  readonly history: TaskHistory;
  readonly full: boolean;
}

/** The tokens by which a long task raises the default budget. */
export function excessOf({ document, details, full }: BriefRequest): number {
  const tokens = (ranges: readonly LineRange[]): number => sum(ranges, (range) => document.tokens(range));
  const own = [
    ...details.body,
    ...(document.lines.length > 0 && details.citations.length === 0 ? (details.criteria ?? []) : []),
  ];
  return Math.max(0, tokens(own) - OWN_TEXT_TOKENS) + (full ? tokens(details.extra) : 0);
}

/** Writes a brief part by part, in order of priority, each from what the earlier ones left. */
class BriefWriter {
  private readonly subject: Subject;
  private readonly requirements: SpecRequirements;
  private readonly omitted: string[] = [];

  constructor(
    private readonly view: ProjectView,
    private readonly request: BriefRequest,
    private readonly budget: Budget,
  ) {
    this.subject = subjectOf(request.task, request.document, request.details);
    this.requirements = requirementsOf(view, request.task.spec);
  }

  write(): Brief {
    const { view, budget, request } = this;
    const { task, details, history } = request;
    const around = surroundingsOf(view, task);
    const head = present([
      budget.charge(
        `# ${task.id} (${statusOf(task)})${task.ref.taskFormat?.wholeFile ? ` ${clip(task.entry.title, 160)}` : ""}`,
      ),
      task.parent && budget.offer(`Part of ${task.parent.localId}: ${clip(task.parent.entry.title, 120)}`),
    ]);
    // Pointers to what does not fit must themselves fit.
    const pointerRoom = Math.min(POINTER_TOKENS, budget.total / 5);
    budget.left -= pointerRoom;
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
    const listed = task.ref.taskFormat?.wholeFile
      ? budget.takeLines(frontMatterLines(task, details, own.length === 0), budget.left * 0.7)
      : [];
    const criteria = this.criteria(cited);

    const closing = closingLines(around, history);
    const tail = Math.min(
      budget.left / 4,
      sum([...closing, steeringLine(steeringPointers(view, task, details.files))], (line) => budget.cost(line)),
    );
    const design = this.design(criteria.shown, budget.left - tail - 12);
    const designText = design.length > 0 ? `${budget.charge("## Design")}\n${renderPassages(design)}` : "";
    const files =
      details.files.length > 0 ? details.files : design.flatMap(({ text }) => text.split("\n").flatMap(pathsIn));
    const steering = steeringPointers(view, task, files);
    // The last line names the task after this one, and is the last to give way.
    const last = present([steeringLine(steering), ...closing].reverse().map((line) => budget.offer(line))).reverse();
    budget.left += pointerRoom;

    const paragraphs = [
      [...head, renderPassages([...own, ...inherited]), ...subtasks, ...listed],
      [criteria.text, unresolved],
      waits,
      [designText],
      [...last, this.pointers()],
    ];
    const text = present(paragraphs.map((lines) => present(lines).join("\n"))).join("\n\n");
    const passages = [...own, ...inherited, ...criteria.quoted.map(({ passage }) => passage), ...design];
    return { ...around, text, passages, criteria: criteria.quoted, design, unresolved: cited.unresolved, steering };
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
    const ranges = full ? [...details.body, ...details.extra].sort((a, b) => a.start - b.start) : details.body;
    const passages = this.quoteOwn(ranges, Math.max(budget.left * 0.85, Math.min(budget.left, 120)));
    if (full) return passages;
    const { kept } = details;
    if (!kept) {
      if (details.extra.length > 0 && request.task.ref.taskFormat?.wholeFile)
        this.omitted.push("its notes (full_details)");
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
    const details = parent?.ref === ref ? detailsOf(this.view, parent) : undefined;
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
    const { view, request, requirements } = this;
    const cited = citedBy(view, request.task, requirements);
    if (cited.found.length > 0 || cited.unresolved.length > 0) return cited;
    return {
      found: unique(request.task.children.slice(0, 50).flatMap((child) => citedBy(view, child, requirements).found)),
      unresolved: [],
    };
  }

  private criteria({ found, from }: Cited): { text: string; shown: Requirement[]; quoted: Brief["criteria"] } {
    const { budget, request, requirements } = this;
    const { index, charter } = requirements;
    const mentioned = distinctLeaves(resolveCitations(index, request.details.mentions ?? []).found);
    const leaves = distinctLeaves([...mentioned, ...found]);
    const mustRank = (): Map<string, number> => scoreCriteria(index, this.subject.topic);
    const origin =
      mentioned.length > 0 ? "" : from === "roadmap" ? " (its phase's)" : from ? ` (cited by ${from.localId})` : "";
    budget.left -= budget.cost(`## Criteria${origin}`);

    // What the task names itself comes before what its whole plan must meet.
    const named = sum(mentioned, (leaf) => budget.costOfLines(leaf.document, leaf) + HEADER_TOKENS);
    const own = this.quoteOwn(
      request.details.criteria ?? [],
      Math.max(0, budget.left - named) * (leaves.length > 0 ? 0.35 : 0.9),
    );
    // A plan's or a phase's requirements are shared by many tasks, so they leave room for this one's design.
    const room = charter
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
      !charter?.requirements.includes(each.document) &&
      !(isStoryOnly && each.kind === "story");
    const infers = isStoryOnly || (leaves.length === 0 && own.length === 0);
    const guesses = infers
      ? inferCriteria(index.criteria.filter(isOpen), mustRank(), isStoryOnly ? MAX_RELATED : undefined)
      : [];
    const heading = isStoryOnly ? "## Related requirements (inferred)" : "## Criteria (inferred: none is cited)";
    if (guesses.length > 0) budget.left -= budget.cost(heading);
    const inferred = quoteCriteria(budget, guesses, budget.left * (isStoryOnly ? INFERRED_ROOM / 2 : INFERRED_ROOM));

    const stated = [...own, ...cited.passages];
    const text = present([
      stated.length > 0 && `## Criteria${origin}\n${renderPassages(stated)}`,
      inferred.passages.length > 0 && `${heading}\n${renderPassages(inferred.passages)}`,
    ]);
    const quoted = [
      ...stated.map((passage) => ({ passage, inferred: false })),
      ...inferred.passages.map((passage) => ({ passage, inferred: true })),
    ];
    return { text: text.join("\n\n"), shown: [...cited.shown, ...inferred.shown], quoted };
  }

  private design(criteria: readonly Requirement[], room: number): Passage[] {
    const { view, budget, request, subject } = this;
    const { task, details, document } = request;
    const stop = budget.left - room;
    const ownRanges = details.design ?? [];
    const ownRoom =
      task.spec.listed === false || costOf(budget, { document, ranges: ownRanges }) <= room * 0.7 ? room : room * 0.7;
    const own = this.quoteOwn(ownRanges, ownRoom);

    const sources = task.spec.documents.flatMap((ref): DesignSource[] => {
      const weight =
        /checklists?\//i.test(ref.path) ||
        /(?:\blogs?\b|verification|uat|review|validation)[^/]*(?:\/|\.md$)/i.test(ref.path.slice(task.spec.path.length))
          ? undefined
          : DESIGN_WEIGHTS[ref.role];
      const source = weight && view.read(ref);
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
        isPlanned: task.ref.taskFormat?.plan !== undefined,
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
    return `${path.slice(this.request.task.spec.path.length + 1) || path}:${formatRange(range)}`;
  }

  private noteOmitted({ document, ranges }: Excerpt): void {
    const [first, last] = [ranges[0], ranges.at(-1)];
    if (first && last) this.omitted.push(this.placeName(document, { start: first.start, end: last.end }));
  }

  /** The calls that would give more. */
  private pointers(): string | undefined {
    const { spec } = this.request.task;
    for (let shown = this.omitted.length; shown > 0; shown--) {
      const line = this.budget.offer(
        `More (get_spec name=${spec.name} section=…): ${listSome(this.omitted, shown, "; ")}`,
      );
      if (line) return line;
    }
    if (this.omitted.length > 0) return this.budget.charge("More did not fit: raise maxTokens.");
    return spec.listed === false
      ? undefined
      : this.budget.offer(`More: search_specs spec=${spec.name}, or get_spec with outline.`);
  }
}

export function writeBrief(view: ProjectView, request: BriefRequest, budget: Budget): Brief {
  return new BriefWriter(view, request, budget).write();
}
