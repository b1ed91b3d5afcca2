// A reply that advises a call states it as data. An agent reads it as a tool's call, and a person as a command.

export type Arguments = Readonly<Record<string, string | number | true>>;

export interface Phrasing {
  call(tool: string, args: Arguments): string;
  /** An argument of the call that is being answered. */
  argument(name: string, value?: Arguments[string]): string;
}

const FOR_AGENTS: Phrasing = {
  call: (tool, args) => [tool, ...Object.entries(args).map(([name, value]) => `${name}=${value}`)].join(" "),
  argument: (name, value) => (value === undefined ? name : `${name}=${value}`),
};

let phrasing = FOR_AGENTS;

/** Only for a command, which has its process to itself. So what is phrased must never go into a cache on disk. */
export async function phrased<T>(chosen: Phrasing | undefined, work: () => Promise<T>): Promise<T> {
  phrasing = chosen ?? FOR_AGENTS;
  try {
    return await work();
  } finally {
    phrasing = FOR_AGENTS;
  }
}

export const callTo = (tool: string, args: Arguments = {}): string => phrasing.call(tool, args);

export const argument = (name: string, value?: Arguments[string]): string => phrasing.argument(name, value);

/** For advice that differs in more than its calls. */
export const byReader = (advice: { agent: string; person: string }): string =>
  phrasing === FOR_AGENTS ? advice.agent : advice.person;

export const raiseBudget = (): string => `raise ${argument("maxTokens")}`;
