import type { Fields } from "../markdown/fields.js";
import { readYaml } from "../markdown/yaml.js";
import type { Folder } from "../workspace/scan.js";

/** A YAML file that says how a layout is to be read. */
export interface Settings {
  readonly path: string;
  readonly text: string;
  readonly hash: string;
  readonly fields: Fields;
}

export const linesOf = (text: string): string[] => text.split(/\r\n|\r|\n/);

/** The first of these files that the folder has. A damaged one is reported, and gives what can still be read. */
export function readSettings(folder: Folder | undefined, ...names: readonly string[]): Settings | undefined {
  const name = names.find((each) => folder?.file(each));
  const file = name === undefined ? undefined : folder?.read(name);
  if (!file) return undefined;
  const { path, text, hash } = file;
  const { fields, problem } = readYaml(linesOf(text));
  if (problem !== undefined)
    folder?.report({
      path,
      message: `is not valid ${/\.json$/i.test(path) ? "JSON" : "YAML"}, and was read line by line: ${problem}.`,
      bearsOnAll: true,
    });
  return { path, text, hash, fields };
}
