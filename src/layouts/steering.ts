import { splitPatterns } from "../base/glob.js";
import { clip, detached } from "../base/text.js";
import { asList, asText, field } from "../markdown/fields.js";
import { type DocumentRef, type Extractor, STEERING_ROLES } from "../model/documents.js";
import type { GuideSource, Inclusion } from "../model/guide.js";
import { withoutExtension } from "../workspace/paths.js";
import type { Folder } from "../workspace/scan.js";

const MODES = new Map<string, Inclusion["mode"]>([
  ["always", "always"],
  ["filematch", "fileMatch"],
  ["manual", "manual"],
  ["auto", "manual"],
]);

export const INCLUSION: Extractor<Inclusion> = {
  name: "inclusion",
  compute({ frontMatter: { fields, refused } }) {
    const written = asText(field(fields, "inclusion"));
    const stated = written.toLowerCase().replace(/[-_ ]/g, "");
    const patterns = asList(field(fields, "fileMatchPattern")).flatMap(splitPatterns).map(detached);
    const mode = refused ? "manual" : stated === "" ? "always" : MODES.get(stated);
    const problem =
      mode === undefined
        ? `inclusion "${clip(written, 30)}" is none of always, fileMatch, manual and auto, so it is only listed.`
        : mode === "fileMatch" && patterns.length === 0
          ? "it has no fileMatchPattern, so it never applies."
          : undefined;
    const description = detached(clip(asText(field(fields, "description")), 120));
    return { mode: mode ?? "manual", patterns, description, problem: problem && detached(problem) };
  },
};

export function guide(ref: DocumentRef, kind: GuideSource["kind"] = "steering"): GuideSource {
  return { ref, kind, inclusion: INCLUSION };
}

export function steeringIn(folder: Folder | undefined): GuideSource[] {
  return (folder?.allMarkdown() ?? []).map((path) => {
    const name = withoutExtension(path.slice((folder?.path.length ?? 0) + 1)).toLowerCase();
    return guide({ path, role: STEERING_ROLES.find((role) => role === name) ?? "steering" });
  });
}
