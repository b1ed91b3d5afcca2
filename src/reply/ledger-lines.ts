import { groupBy, present } from "../base/collections.js";
import { formatRange } from "../base/ranges.js";
import { clip, listSome } from "../base/text.js";
import type { Entry } from "../tracking/format.js";

export function timelineLine({ time, tool, query, error, files, tokens }: Entry): string {
  const places = [...groupBy(files, ({ path }) => path)].map(
    ([path, parts]) => `${path}:${listSome(parts.map(formatRange), 3, ",")}`,
  );
  const facts = [
    new Date(time).toISOString().slice(11, 19),
    tool,
    query !== undefined && `"${clip(query, 80)}"`,
    error,
    `${tokens} tokens`,
  ];
  return present(facts).join(" ") + (places.length > 0 ? `: ${listSome(places, 4)}` : "");
}
