import { splitPatterns } from "../base/glob.js";
import { clip, detached } from "../base/text.js";
import { asList, asText, field } from "../markdown/fields.js";
import { type DocumentRef, type Extractor, STEERING_ROLES } from "../model/documents.js";
import type { GuideSource, Inclusion } from "../model/guide.js";
import { withoutExtension } from "../workspace/paths.js";
import type { Folder } from "../workspace/scan.js";

export const INCLUSION: Extractor<Inclusion> = {
  name: "inclusion",
  compute({ frontMatter: { fields, refused } }) {
    const stated = asText(field(fields, "inclusion")).toLowerCase().replace(/[-_ ]/g, "");
    const patterns = asList(field(fields, "fileMatchPattern")).flatMap(splitPatterns).map(detached);
    const always = !refused && (stated === "" || stated === "always");
    const mode = always ? "always" : stated === "filematch" ? "fileMatch" : "manual";
    return { mode, patterns, description: detached(clip(asText(field(fields, "description")), 120)) };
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
