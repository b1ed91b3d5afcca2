import matter from "gray-matter";
import { inBytes, LIMITS } from "../base/limits.js";
import { clip } from "../base/text.js";
import { AS_WRITTEN, readYaml, type Yaml } from "./yaml.js";

/** The line of a problem is counted from the opening line. */
export interface FrontMatter extends Yaml {
  /** True where no field could be read. */
  readonly refused?: boolean;
}

function refuseCode(): never {
  throw new Error("script front matter is never run");
}

// Passing options stops gray-matter from keeping every input for ever.
const OPTIONS = { ...AS_WRITTEN, engines: { js: refuseCode, javascript: refuseCode } };

/** The lines that open and close the front matter, counted from 1. */
export function frontMatterRange(lines: readonly string[]): { start: number; end: number } | undefined {
  const first = lines.findIndex((line) => line.trim() !== "");
  if (!/^---[a-z]*$/i.test(lines[first]?.trimEnd() ?? "")) return undefined;
  const last = lines.findIndex((line, index) => index > first && /^(---|\.\.\.)$/.test(line.trimEnd()));
  if (last < 0) return undefined;
  const inner = lines.slice(first + 1, last).filter((line) => line.trim() !== "" && !line.startsWith("#"));
  // A document may also open with a rule, and have another further down.
  const isData = lines[first]?.trimEnd() !== "---" || /^\s*(\{|["']?[\p{L}_$][^:]{0,60}:)/u.test(inner[0] ?? "a:");
  return isData ? { start: first + 1, end: last + 1 } : undefined;
}

export function parseFrontMatter(lines: readonly string[]): FrontMatter {
  const range = frontMatterRange(lines);
  if (!range) return { fields: {} };
  const inner = lines.slice(range.start, range.end - 1);
  const source = inner.join("\n");
  if (Buffer.byteLength(source) > LIMITS.frontMatterBytes) {
    return { fields: {}, refused: true, problem: `it is over the limit of ${inBytes(LIMITS.frontMatterBytes)}` };
  }
  const language = lines[range.start - 1]?.slice(3).trim().toLowerCase();
  if (language && !["yaml", "yml", "json"].includes(language)) {
    return { fields: {}, refused: true, problem: `only YAML is read, not ${clip(language, 20)}` };
  }
  return readYaml(inner, (text) => matter(`---\n${text}\n---\n`, OPTIONS).data);
}
