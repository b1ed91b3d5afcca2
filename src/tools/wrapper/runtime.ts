import { ContextEngine, type EngineOptions } from "../../project/engine.js";
import { Tracker } from "../../tracking/tracker.js";

export interface RuntimeOptions extends EngineOptions {
  readonly readOnly?: boolean;
  readonly log?: (message: string) => void;
}

/** What the calls of one process share. */
export class Runtime {
  readonly engine: ContextEngine;
  readonly tracker: Tracker;
  readonly readOnly: boolean;

  constructor(options: RuntimeOptions) {
    this.engine = new ContextEngine(options);
    this.tracker = new Tracker(options.serving ?? false, options.log ?? (() => undefined));
    this.readOnly = options.readOnly ?? false;
  }

  close(): void {
    this.tracker.save();
    this.engine.close();
  }
}
