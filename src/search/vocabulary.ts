import { getOrAdd } from "../base/collections.js";
import { detached } from "../base/text.js";
import { COMPOUND } from "./token.js";
import { isUnspaced, stemOf, wordsOf } from "./tokenizer.js";

const CACHED_RUNS = 60_000;

export interface StoredVocabulary {
  readonly words: string;
  readonly stems: string;
}

/** Numbers the words of one project. Id 0 is a line end. It only grows, so it may hold words that no file does. */
export class Vocabulary {
  readonly words: string[];
  private readonly stems: string[];
  private readonly ids = new Map<string, number>();
  private readonly byStem = new Map<string, number[]>();
  private readonly runs = new Map<string, number[]>();

  constructor(stored?: StoredVocabulary) {
    this.words = stored?.words.split("\n") ?? [""];
    this.stems = stored?.stems.split("\n") ?? [""];
    for (let id = 1; id < this.words.length; id++) this.register(id);
  }

  toStored(): StoredVocabulary {
    return { words: this.words.join("\n"), stems: this.stems.join("\n") };
  }

  idOf(word: string): number | undefined {
    return this.ids.get(word);
  }

  /** The ids of all forms of a word. */
  formsOf(word: string): number[] {
    const stem = stemOf(word);
    const own = this.ids.get(stem);
    const forms = this.byStem.get(stem) ?? [];
    return own !== undefined && this.stems[own] === "" ? [own, ...forms] : forms;
  }

  /** The ids for one run of text, adding words that are new. */
  encode(run: string): readonly number[] {
    const known = this.runs.get(run);
    if (known) return known;
    const { parts, compounds } = wordsOf(run);
    const ids = [...parts.map((word) => this.add(word)), ...compounds.map((word) => this.add(word) | COMPOUND)];
    if (this.runs.size >= CACHED_RUNS) this.runs.clear();
    if (!isUnspaced(run)) this.runs.set(detached(run), ids);
    return ids;
  }

  private add(word: string): number {
    const known = this.ids.get(word);
    if (known !== undefined) return known;
    const stem = stemOf(word);
    // Most words are their own stem, which is stored as "".
    this.stems.push(stem === word ? "" : detached(stem));
    return this.register(this.words.push(detached(word)) - 1);
  }

  private register(id: number): number {
    this.ids.set(this.words[id] ?? "", id);
    const stem = this.stems[id];
    if (stem) getOrAdd(this.byStem, stem, () => []).push(id);
    return id;
  }
}
