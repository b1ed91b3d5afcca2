import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { ERROR_CODES } from "../../src/base/errors.js";
import { buildProgram } from "../../src/cli/program.js";
import { configSchema } from "../../src/config/config.js";
import { RULES } from "../../src/features/checks/finding.js";
import { connect } from "../support/processes.js";
import { project } from "../support/project.js";

const RECORD = join(import.meta.dirname, "surface.txt");

/** What a caller may rely on. An argument may become optional, and a result's field may not. */
function promisesOf(schema, at, isResult) {
  return [
    ...[schema.type ?? []].flat().map((type) => `${at}: ${type}`),
    ...[...(schema.enum ?? []), ...(schema.propertyNames?.enum ?? [])].map((value) => `${at} may be ${value}`),
    ...(schema.items ? promisesOf(schema.items, `${at}[]`, isResult) : []),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
      const isRequired = schema.required?.includes(name) ?? false;
      const presence = isResult ? isRequired && "always there" : !isRequired && "optional";
      return [...(presence ? [`${at}.${name} is ${presence}`] : []), ...promisesOf(inner, `${at}.${name}`, isResult)];
    }),
  ];
}

function promisesOfCommand(command, at) {
  return [
    at,
    ...command.options.map(({ long }) => `${at} ${long}`),
    ...command.registeredArguments.flatMap((argument, index) => [
      `${at} takes ${argument.name()} in place ${index + 1}`,
      ...(argument.argChoices ?? []).map((choice) => `${at} ${choice}`),
    ]),
    ...command.commands.flatMap((inner) => promisesOfCommand(inner, `${at} ${inner.name()}`)),
  ];
}

async function surface() {
  const { client } = await connect(project(), { flags: ["--structured"] });
  const { tools } = await client.listTools();
  const { prompts } = await client.listPrompts();
  const { resourceTemplates } = await client.listResourceTemplates();
  const needs = (owner, names = []) => names.map((name) => `${owner} needs ${name}`);
  return [
    ...tools.flatMap(({ name, inputSchema, outputSchema }) => [
      ...needs(`tool ${name}`, inputSchema.required),
      ...promisesOf(inputSchema, `tool ${name}`, false),
      ...promisesOf(outputSchema, `result ${name}`, true),
    ]),
    ...prompts.flatMap(({ name, arguments: args }) => [
      ...args.map((argument) => `prompt ${name} takes ${argument.name}`),
      ...needs(
        `prompt ${name}`,
        args.filter(({ required }) => required).map((argument) => argument.name),
      ),
    ]),
    ...resourceTemplates.map(({ uriTemplate }) => `resource ${uriTemplate}`),
    ...promisesOfCommand(buildProgram(), "command specbrief"),
    ...promisesOf(z.toJSONSchema(configSchema, { io: "input" }), "setting specbrief.json", false),
    ...Object.keys(ERROR_CODES).map((code) => `error ${code}`),
    ...Object.keys(RULES).map((rule) => `rule ${rule}`),
  ];
}

test("the public surface only grows", async () => {
  const now = await surface();
  const recorded = readFileSync(RECORD, "utf8").split("\n").filter(Boolean);
  const isDemand = (line) => line.includes(" needs ");
  const isKnown = (line) => recorded.some((each) => each.startsWith(line.split(" needs ")[0]));
  expect(recorded.filter((line) => !isDemand(line) && !now.includes(line))).toEqual([]);
  const added = now.filter((line) => !recorded.includes(line));
  expect(added.filter((line) => isDemand(line) && isKnown(line))).toEqual([]);

  // Recording can only add, so it cannot hide a break.
  if (process.env.RECORD_SURFACE) writeFileSync(RECORD, `${[...recorded, ...added].sort().join("\n")}\n`);
  else expect(added, "record the additions with RECORD_SURFACE=1").toEqual([]);
});
