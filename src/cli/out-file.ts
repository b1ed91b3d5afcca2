import { lstatSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { causeOf, SpecbriefError } from "../base/errors.js";
import { isMarkdown } from "../workspace/paths.js";

interface OutFile {
  /** Its name in a temporary folder, where no `--out` is given. */
  readonly name: string;
  readonly text: string;
  readonly mode?: number;
  /** Matches the start of what this command wrote earlier. Nothing else is replaced. */
  readonly earlier: RegExp;
}

/** Writes a command's `--out`, but never over a file of the user's or through a link. Gives the absolute path. */
export function writeOut(out: string | undefined, { name, text, mode, earlier }: OutFile): string {
  try {
    const path = out === undefined ? join(mkdtempSync(join(tmpdir(), "specbrief-")), name) : resolve(out);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (isMarkdown(path) || found?.isSymbolicLink()) {
      throw new SpecbriefError(
        "INVALID_ARGUMENT",
        `--out ${out} is a markdown file or a link, and is left alone. Name a file that ends in ${extname(name)}.`,
      );
    }
    if (found?.isFile() && found.size > 0 && !earlier.test(readFileSync(path).toString("utf8", 0, 4_000)))
      throw new SpecbriefError(
        "INVALID_ARGUMENT",
        `--out ${out} holds something that this command did not write, and is left alone. Name another file, or remove it first.`,
      );
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode });
    return path;
  } catch (error) {
    if (error instanceof SpecbriefError) throw error;
    throw new SpecbriefError(
      "IO_ERROR",
      `${out ?? tmpdir()} could not be written: ${causeOf(error)}. Choose another file with --out.`,
    );
  }
}
