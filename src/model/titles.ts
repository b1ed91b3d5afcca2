import { getOrAdd, unique } from "../base/collections.js";
import type { Requirement, RequirementIndex } from "./requirements.js";

const QUOTED =
  /"([^"]{4,200})"|[“„«「『]([^“”«»「」『』]{2,200})[”“»」』]|(?<!\w)['‘]([^'‘’]{4,200})['’](?!\w)|`([^`]* [^`]*)`/g;
/** Fewer words than this could stand in a task by chance, unless they are quoted. */
const UNQUOTED_WORDS = 4;

/** Lower case words between single spaces. */
export const wordsOnly = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

export function quotationsIn(text: string): string[] {
  return [...text.slice(0, 8_000).matchAll(QUOTED)].map((match) => wordsOnly(match.slice(1).join(""))).filter(Boolean);
}

const titles = new WeakMap<RequirementIndex, { title: string; requirement: Requirement }[]>();

function titlesOf(index: RequirementIndex): { title: string; requirement: Requirement }[] {
  return getOrAdd(titles, index, () =>
    unique([...index.requirements, ...index.criteria]).flatMap((requirement) => {
      const section = requirement.document.sectionAt(requirement.start);
      const title = /^[^:：—–]{1,30}(?:[:：—–]| - )(.+)/.exec(
        section?.start === requirement.start ? section.title : "",
      )?.[1];
      return title ? { title: wordsOnly(title.replace(/\([^()]*\)$/, "")), requirement } : [];
    }),
  );
}

/** The requirements and scenarios whose title a text quotes, whole or by a start that only one has. */
export function namedByTitle(index: RequirementIndex, text: string): Requirement[] {
  const all = titlesOf(index);
  if (all.length === 0) return [];
  const quoted = quotationsIn(text).flatMap((words) => {
    const whole = all.filter(({ title }) => title === words);
    const found =
      whole.length > 0 || !words.includes(" ") ? whole : all.filter(({ title }) => title.startsWith(`${words} `));
    // A scenario's title often starts as that of its requirement does.
    const outermost = found.filter(
      ({ requirement }) => !found.some((other) => other.requirement === requirement.parent),
    );
    return outermost.length === 1 ? outermost : [];
  });
  const plain = ` ${wordsOnly(text.slice(0, 8_000))} `;
  const spelt = all.filter(({ title }) => title.split(" ").length >= UNQUOTED_WORDS && plain.includes(` ${title} `));
  return unique([...quoted, ...spelt].map(({ requirement }) => requirement));
}
