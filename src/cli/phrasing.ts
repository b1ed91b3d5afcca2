import type { Arguments, Phrasing } from "../base/calls.js";
import { shellLine } from "../clients/shell.js";
import { TOOLS } from "../tools/registry.js";
import type { ToolCommand } from "../tools/wrapper/tool.js";

export const nameOf = (position: string): string => position.replace(/[<>[\].]/g, "");

export const flagOf = (name: string): string => `--${name.replace(/_|(?=[A-Z])/g, "-").toLowerCase()}`;

const isRequired = (position: string): boolean => position.startsWith("<");

const option = (name: string, value: Arguments[string] | undefined): string[] =>
  value === undefined || value === true ? [flagOf(name)] : [flagOf(name), String(value)];

/** A required argument that the call leaves open is written as its name in capitals. */
function commandWords({ name, positions }: ToolCommand, args: Arguments, common: readonly string[]): string[] {
  const gap = positions.findIndex((position) => !isRequired(position) && !(nameOf(position) in args));
  const placed = (gap < 0 ? positions : positions.slice(0, gap)).map(nameOf);
  const values = placed.map((each) => String(args[each] ?? each.toUpperCase()));
  const others = Object.entries(args).filter(([each]) => !placed.includes(each));
  const options = [...others.flatMap(([each, value]) => option(each, value)), ...common];
  const looksLikeOption = values.some((value) => value.startsWith("-"));
  return ["specbrief", name, ...(looksLikeOption ? [...options, "--", ...values] : [...values, ...options])];
}

/** Calls as the commands that their tools declare. Each gets the `common` options, so that it finds the same project. */
export function asCommands(common: readonly string[] = [], running?: ToolCommand): Phrasing {
  return {
    call(tool, args) {
      const command = TOOLS.find(({ name }) => name === tool)?.commands?.find(({ supplied }) => !supplied);
      if (!command) throw new Error(`${tool} has no command`);
      return `\`${shellLine(commandWords(command, args, common))}\``;
    },
    argument: (name, value) =>
      running?.positions.find((position) => isRequired(position) && nameOf(position) === name) ??
      shellLine(option(name, value)),
  };
}
