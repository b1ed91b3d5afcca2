import { baseName, withoutExtension } from "../workspace/paths.js";

const DEPENDENCIES = /(^|\/)(node_modules|vendor|third_party|dist|__pycache__|venv|Pods)\//;

const CODE_EXTENSIONS = new Set(
  `ts tsx mts cts js jsx mjs cjs vue svelte astro py rb php go rs java kt kts scala swift m mm c h cc cpp hpp cs fs
   dart ex exs erl hs ml clj lua pl r jl zig nim sh bash zsh ps1 sql prisma graphql proto tf css scss less html twig
   erb gd sol`.split(/\s+/),
);

/** Prose and assets: a name in one of these is not a name in the code. */
const UNREAD_EXTENSIONS = new Set(
  `md mdx mdc markdown rst adoc map log png jpg jpeg gif webp avif ico icns svg pdf woff woff2 ttf otf eot mp3 mp4 mov
   wav webm zip gz tgz jar wasm bin exe dll so dylib`.split(/\s+/),
);
const SECRETS =
  /(?:^|\/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key|p12|pfx|tfvars)|\.(?:npmrc|netrc|pypirc|htpasswd)|id_[a-z\d]+)$|(?:^|[/._-])(?:secrets?|credentials?)(?:[/._-]|$)/i;
const MANIFEST =
  /^(?:(?:package|composer|tsconfig|jsconfig|deno)(?:\.\w+)?\.json|(?:Cargo|pyproject)\.toml|pom\.xml|go\.(?:mod|work)|Package\.swift|(?:Gem|Pip|Pod)file|pubspec\.yaml|mix\.exs|setup\.(?:py|cfg)|requirements[\w-]*\.txt|VERSION|\..+)$|\.(?:csproj|gemspec|podspec|gradle(?:\.kts)?)$/;
const GENERATED =
  /(?:^|\/)(?:_{0,2}generated_{0,2}|gen)\/|[._-]generated\.\w+$|\.(?:gen|g|pb|freezed|designer|min)\.\w+$|_pb2(?:_grpc)?\.py$|\.(?:snap|map)$/i;
const COMMENT_LINE = /^[ \t]*(?:\/[/*]|[#*;]|--|<!--|""").*/gm;
const MADE = "(?:auto(?:matically)?[- ]?|machine[- ])?generated";
/** It speaks of the file itself, and not of something that the code generates. */
const GENERATED_MARK = new RegExp(
  [
    String.raw`@generated\b`,
    String.raw`\b(?:this|the following) (?:\w+ )?(?:file|code|module|class) (?:is|was|has been) ${MADE}`,
    String.raw`\bthis is an? ${MADE}\S* (?:\w+ )?(?:file|code)`,
    String.raw`(?:^|[.:!] |- )\W*(?:(?:the )?(?:code|file) (?:is |was )?)?${MADE}(?: (?:by|from|with|using|via|file|code|automatically)\b|\W*$|\W+do not\b)`,
  ].join("|"),
  "i",
);

export function extensionOf(path: string): string {
  return /\.([A-Za-z]\w*)$/.exec(baseName(path))?.[1]?.toLowerCase() ?? "";
}

export function isCode(path: string): boolean {
  return CODE_EXTENSIONS.has(extensionOf(path)) && !DEPENDENCIES.test(path) && !/\.min\.\w+$/.test(path);
}

export function isTest(path: string): boolean {
  return (
    /(^|\/)(tests?|__tests__|__mocks__|__snapshots__|spec|e2e|testdata|fixtures)\//i.test(path) ||
    /(^|\/)(test_[^/]*|conftest\.py)$|[._-](test|spec)s?\.\w+$/i.test(path) ||
    /[a-z.]Tests?(\/|\.\w+$)/.test(path)
  );
}

export function isLockFile(path: string): boolean {
  return /\.lockb?$|[-.]lock\.(json|ya?ml)$|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved)$/.test(path);
}

export function isDependency(path: string): boolean {
  return DEPENDENCIES.test(path);
}

/** Whether a file's words count as the code's. Settings, scripts and tests do. */
export function isSource(path: string): boolean {
  return (
    !UNREAD_EXTENSIONS.has(extensionOf(path)) && !isDependency(path) && !isLockFile(path) && !/\.min\.\w+$/.test(path)
  );
}

/** Nothing of such a file is ever quoted. */
export function holdsSecrets(path: string): boolean {
  return SECRETS.test(path);
}

/** These change with versions, dependencies and tooling, and not with what a spec describes. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(baseName(path));
}

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** Whether a file opens with a comment that says that a program wrote it. */
export function saysGenerated(source: string): boolean {
  return (source.slice(0, 600).match(COMMENT_LINE) ?? []).some((line) => GENERATED_MARK.test(line));
}

/** The name that a file shares with its tests: `scale` for `Scale.java`, `scale.test.js` and `test_scale.py`. */
export function testedName(path: string): string {
  return withoutExtension(baseName(path))
    .replace(/[._-](?:test|spec)s?$|^test_|(?<=.)Tests?$/, "")
    .toLowerCase()
    .replace(/[-_]/g, "");
}
