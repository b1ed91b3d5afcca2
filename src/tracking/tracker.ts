import { causeOf } from "../base/errors.js";
import { compact, count } from "../base/text.js";
import { stateFolder } from "../base/user-files.js";
import { defaultConfig, type TrackingSettings } from "../config/config.js";
import { tryStat } from "../workspace/stamp.js";
import { type Call, Ledger } from "./ledger.js";
import { periodMarker, saveLedger } from "./store.js";

const ALERTS = [
  { name: "MODERATE_CONTEXT_USAGE", advice: "Prefer briefs and sections to whole documents." },
  { name: "HIGH_CONTEXT_USAGE", advice: "Finish this task, clear the context, then get_phase_context phase=resume." },
] as const;

/** The most that the lines below add to a reply. */
export const ALERT_TOKENS = 45;
export const INDICATOR_TOKENS = 22;

/** Keeps the ledger, saves it, and words the lines that tracking adds to replies. */
export class Tracker {
  readonly ledger = new Ledger();
  settings: TrackingSettings = defaultConfig().tracking;
  private marker?: { project: string; path: string; changed: number | undefined };
  private timer?: NodeJS.Timeout;
  private savedCalls = 0;
  private saveProblem?: string;
  private toldOfProblem = false;

  /** A command's ledger is not saved: one call is no session, and would push real ones out. */
  constructor(
    private readonly persists: boolean,
    private readonly log: (message: string) => void,
  ) {}

  /** Starts a new period if the client's hook has said, since the last look, that its window was cleared. */
  noticeClear(project: string | undefined = this.marker?.project): void {
    if (project === undefined || !this.persists) return;
    const known = this.marker?.project === project ? this.marker : undefined;
    const path = known?.path ?? periodMarker(project);
    const changed = tryStat(path)?.ctimeMs;
    if (known && changed !== undefined && changed !== known.changed) this.ledger.startPeriod();
    if (!known || changed !== known.changed) this.marker = { project, path, changed };
  }

  /** The tokens to keep free in a reply of up to `budget`. */
  reserveFor(budget: number): number {
    const { enabled, includeInResponses } = this.settings;
    if (!enabled) return 0;
    const mayAlert = this.crossed(this.ledger.periodTokens, this.ledger.periodTokens + budget) >= 0;
    return (mayAlert ? ALERT_TOKENS : 0) + (includeInResponses ? INDICATOR_TOKENS : 0);
  }

  /** Records a call, and gives the lines to add to its reply. */
  record(call: Call): string[] {
    const { ledger, settings } = this;
    if (!settings.enabled) return [];
    this.noticeClear(call.project);
    const before = ledger.periodTokens;
    ledger.record(call);
    if (this.persists) this.timer ??= setTimeout(() => this.save(), settings.autoSaveSeconds * 1000).unref();

    const lines: string[] = [];
    const alert = ALERTS[this.crossed(before, ledger.periodTokens)];
    if (alert) lines.push(`${alert.name}: specbrief has sent ${this.usage()}. ${alert.advice}`);
    if (settings.includeInResponses) {
      const files = count(ledger.documents.length, "file");
      const searches = count(ledger.periodSearches, "search", "searches");
      lines.push(`[Context: ${this.usage()} | ${files} | ${searches}]`);
    }
    return lines;
  }

  /** Why the ledger could not be saved. It is given once, unless `again`. */
  problem(again = false): string | undefined {
    if (this.saveProblem === undefined || (this.toldOfProblem && !again)) return undefined;
    this.toldOfProblem = true;
    return this.saveProblem;
  }

  save(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.persists || this.ledger.calls === this.savedCalls) return;
    try {
      saveLedger(this.ledger.toStored(this.settings.window));
      [this.savedCalls, this.saveProblem] = [this.ledger.calls, undefined];
    } catch (error) {
      const problem = `The ledger cannot be saved in ${stateFolder()}: ${causeOf(error)}. SPECBRIEF_STATE_DIR moves it.`;
      if (problem !== this.saveProblem) this.log(problem);
      this.saveProblem = problem;
    }
  }

  /** The index of the highest alert whose threshold lies between two totals, or -1. */
  private crossed(before: number, after: number): number {
    const { warnAt, window } = this.settings;
    const passes = (share: number): boolean => before < share * window && after >= share * window;
    if (warnAt.length > 0 && passes(Math.max(...warnAt))) return 1;
    return warnAt.some(passes) ? 0 : -1;
  }

  private usage(): string {
    return `${compact(this.ledger.periodTokens)}/${compact(this.settings.window)} tokens`;
  }
}
