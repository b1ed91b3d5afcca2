import { posix } from "node:path";
import { present } from "../../../base/collections.js";
import { clip } from "../../../base/text.js";
import { asList, asText, type Fields, field } from "../../../markdown/fields.js";
import type { Folder } from "../../../workspace/scan.js";
import { Board } from "../../formats/board.js";
import { readSettings, type Settings } from "../../settings.js";

export const HOMES = ["backlog", ".backlog"];
const TOP_CONFIG = "backlog.config.yml";
const CONFIG_FILES = ["config.yml", "config.yaml"];
const USUAL_PRIORITIES = ["high", "medium", "low"];
const MAX_ID_WIDTH = 20;

export interface BoardSettings {
  readonly board: Board;
  /** In lower case, the most urgent first. */
  readonly priorities: readonly string[];
  readonly prefix: string | undefined;
  readonly idWidth: number;
}

const namesProject = (config: Settings | undefined): boolean => asText(field(config?.fields, "project_name")) !== "";
const holdsTasks = (home: Folder): boolean => (home.folder("tasks") ?? home.folder("completed")) !== undefined;

/** A path that leaves the project names no folder, as a listing holds no `..`. */
function namedHome(base: Folder, { path }: Settings, directory: string): Folder | undefined {
  const inner = posix.normalize(directory.replaceAll("\\", "/")).replace(/\/$/, "");
  const home = inner === "" || inner.startsWith("/") ? undefined : base.folder(inner);
  const message = `its backlog_directory, ${clip(directory, 80)}, is not a folder of the project.`;
  if (!home) base.report({ path, message, bearsOnAll: true });
  return home;
}

/** The board's folder and configuration. A configuration at the top wins, and then a folder that has its own. */
export function findBoard(base: Folder): { home: Folder; fields: Fields } | undefined {
  const homes = present(HOMES.map((name) => base.folder(name)));
  const configured = homes.find((home) => CONFIG_FILES.some((name) => home.file(name)));
  const usual = configured ?? homes.find(holdsTasks) ?? homes[0];
  const top = readSettings(base, TOP_CONFIG);
  if (top && (namesProject(top) || !configured)) {
    const directory = asText(field(top.fields, "backlog_directory"));
    const home = (directory ? namedHome(base, top, directory) : undefined) ?? usual;
    return home && { home, fields: top.fields };
  }
  const own = readSettings(configured, ...CONFIG_FILES);
  // Git keeps no empty folders, so a new board is only its configuration.
  return usual && (holdsTasks(usual) || namesProject(own)) ? { home: usual, fields: own?.fields ?? {} } : undefined;
}

export function boardSettings(fields: Fields): BoardSettings {
  const text = (name: string): string => asText(field(fields, name));
  const list = (name: string): string[] => asList(field(fields, name)).map((word) => word.replace(/\s+/g, " "));
  const priorities = list("priorities").map((word) => word.toLowerCase());
  return {
    board: new Board(list("statuses"), text("default_status")),
    priorities: priorities.length > 0 ? priorities : USUAL_PRIORITIES,
    prefix: /^[a-z]{1,40}$/.exec(text("task_prefix").toLowerCase())?.[0],
    idWidth: Math.min(Number.parseInt(text("zero_padded_ids"), 10) || 0, MAX_ID_WIDTH),
  };
}
