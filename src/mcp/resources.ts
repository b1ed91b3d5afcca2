import {
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { asFailure } from "../base/errors.js";
import { clip } from "../base/text.js";
import { TEMPLATES } from "../model/documents.js";
import { inheritedBy } from "../model/spec.js";
import { findScope } from "../project/names.js";
import type { ProjectSnapshot } from "../project/snapshot.js";
import { Pager } from "../reply/cursor.js";
import { getSpec } from "../tools/get-spec.js";
import { getTemplateContext } from "../tools/get-template-context.js";
import { baseName, isWithin, withoutExtension } from "../workspace/paths.js";
import type { Session } from "./session.js";

const PAGE = 100;
const SETTLE_MS = 30;
const RESOURCE_NOT_FOUND = -32002;
const mimeType = "text/markdown";

const KINDS = {
  spec: "A spec's documents",
  steering: "A steering document",
  template: "The template for a spec or steering document",
} as const;

export type ResourceKind = keyof typeof KINDS;

const uriOf = (kind: string, name: string): string => `specbrief://${kind}/${encodeURIComponent(name)}`;

export function kindOfUri(uri: string): ResourceKind | undefined {
  return (Object.keys(KINDS) as ResourceKind[]).find((kind) => uri.startsWith(`specbrief://${kind}/`));
}

function parseUri(uri: string): { kind: ResourceKind; name: string } {
  const kind = kindOfUri(uri);
  try {
    if (kind) return { kind, name: decodeURIComponent(uri.slice(uriOf(kind, "").length)) };
  } catch {
    // A bad escape makes it no resource of ours.
  }
  throw new McpError(
    RESOURCE_NOT_FOUND,
    `NOT_FOUND: ${clip(uri, 200)} is not specbrief://spec/NAME, steering/NAME or template/NAME.`,
  );
}

/** Steering paths by name: the file's own, or its path where two share one. */
function steeringPaths(project: ProjectSnapshot | undefined): Map<string, string> {
  const paths = new Map<string, string>();
  for (const {
    ref: { path },
  } of project?.inventory.guides ?? []) {
    const name = withoutExtension(baseName(path));
    paths.set(paths.has(name) ? path : name, path);
  }
  return paths;
}

export function namesOf(project: ProjectSnapshot | undefined, kind: ResourceKind): string[] {
  if (kind === "template") return [...TEMPLATES];
  if (kind === "steering") return [...steeringPaths(project).keys()];
  return (project?.inventory.specs ?? []).filter((spec) => !spec.archived).map(({ name }) => name);
}

function steeringPath(project: ProjectSnapshot | undefined, name: string): string {
  const path = steeringPaths(project).get(name);
  if (path) return path;
  throw new McpError(
    RESOURCE_NOT_FOUND,
    `NOT_FOUND: No steering is called "${clip(name, 80)}". There is: ${namesOf(project, "steering").join(", ") || "none"}.`,
  );
}

function asProtocolError<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof McpError) throw error;
    const { code, message } = asFailure(error);
    throw new McpError(code === "NOT_FOUND" ? RESOURCE_NOT_FOUND : ErrorCode.InvalidParams, `${code}: ${message}`);
  }
}

/** Tells whether a change to a path bears on a resource. */
function concernOf(project: ProjectSnapshot, uri: string): (path: string) => boolean {
  const { kind, name } = parseUri(uri);
  if (kind === "template") return (path) => /templates\//i.test(path);
  const spec = kind === "spec" ? findScope(project.inventory, name) : undefined;
  const outside = ((spec && inheritedBy(spec, project.read)?.excerpts) ?? []).map(({ document }) => document.path);
  const paths = spec ? [spec.path, ...outside] : [steeringPath(project, name)];
  return (path) => paths.some((own) => isWithin(own, path) || isWithin(path, own));
}

export function serveResources(session: Session): void {
  const { server } = session;
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({
    resourceTemplates: Object.entries(KINDS).map(([name, description]) => ({
      name,
      description,
      mimeType,
      uriTemplate: `specbrief://${name}/{name}`,
    })),
  }));

  let hasListed = false;
  server.setRequestHandler(ListResourcesRequestSchema, async ({ params }) => {
    const project = await session.project();
    const all = (Object.keys(KINDS) as ResourceKind[]).flatMap((kind) =>
      namesOf(project, kind).map((name) => ({ uri: uriOf(kind, name), name: `${kind}: ${name}`, mimeType })),
    );
    const pager = asProtocolError(() => new Pager(all, ({ uri }) => uri, params?.cursor));
    hasListed = true;
    return { resources: pager.page(PAGE), nextCursor: pager.cursorAfter(PAGE) };
  });

  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const { kind, name } = parseUri(uri);
    const target = kind === "steering" ? steeringPath(await session.project(), name) : name;
    const { text } = await (kind === "template"
      ? session.reply(getTemplateContext, { template: name })
      : session.reply(getSpec, { name: target }));
    return { contents: [{ uri, mimeType, text }] };
  });

  const subscriptions = new Map<string, { root: string; concerns: (path: string) => boolean }>();
  server.setRequestHandler(SubscribeRequestSchema, async ({ params: { uri } }) => {
    const project = await session.project();
    if (!project)
      throw new McpError(
        ErrorCode.InvalidParams,
        "NO_PROJECT: There is no project to watch. Start the server with --root DIR.",
      );
    subscriptions.set(uri, { root: project.workspace.root, concerns: asProtocolError(() => concernOf(project, uri)) });
    await (await session.runtime()).engine.watch(project);
    return {};
  });
  server.setRequestHandler(UnsubscribeRequestSchema, ({ params: { uri } }) => {
    subscriptions.delete(uri);
    return {};
  });

  // One save raises several events, so notifications wait a moment and go out once.
  const due = new Set<string>();
  let listChanged = false;
  let isDue = false;
  const flush = (): void => {
    const sent = [...due].filter((uri) => subscriptions.has(uri)).map((uri) => server.sendResourceUpdated({ uri }));
    if (listChanged) sent.push(server.sendResourceListChanged());
    due.clear();
    [listChanged, isDue] = [false, false];
    void Promise.allSettled(sent);
  };
  session.onChange = ({ root, path, structural }) => {
    for (const [uri, each] of subscriptions) if (each.root === root && each.concerns(path)) due.add(uri);
    listChanged ||= structural && hasListed;
    if (isDue || (due.size === 0 && !listChanged)) return;
    isDue = true;
    setTimeout(flush, SETTLE_MS).unref();
  };
}
