// Each client fills in variables in its own way. What it would leave as text is left here too.

import { homedir } from "node:os";
import { basename, sep } from "node:path";

export type Expansion = (text: string, root: string) => string;

export const variable = (name: string): string => `\${${name}}`;

export const braced: Expansion = (text) =>
  text.replace(/\$\{(\w+)(?::-([^${}]*))?\}/g, (whole, name, fallback) => process.env[name] ?? fallback ?? whole);

export const bracedOrBare: Expansion = (text, root) =>
  braced(text, root).replace(/\$(\w+)/g, (whole, name) => process.env[name] ?? whole);

export const ofEditors: Expansion = (text, root) => {
  const known = new Map([
    ["workspaceFolder", root],
    ["workspaceFolderBasename", basename(root)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  return text.replace(/\$\{(env:)?([\w/]+)\}/g, (whole, isEnv, name) =>
    isEnv ? (process.env[name] ?? "") : (known.get(name) ?? whole),
  );
};

export const ofOpenCode: Expansion = (text) => text.replace(/\{env:(\w+)\}/g, (_, name) => process.env[name] ?? "");
