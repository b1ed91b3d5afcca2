import { parseArgs } from "node:util";

export interface ServerFlags {
  readonly roots: string[];
  readonly allowed: string[];
  readonly readOnly: boolean;
  /** Undefined for all. */
  readonly tools: string[] | undefined;
  readonly structured: boolean;
}

/** Undefined where the arguments are anything but the server's flags, and so are for the command line to judge. */
export function parseServerFlags(args: string[]): ServerFlags | undefined {
  try {
    const many = { type: "string", multiple: true } as const;
    const options = {
      root: many,
      allow: many,
      tools: many,
      "read-only": { type: "boolean" },
      structured: { type: "boolean" },
    } as const;
    const { values } = parseArgs({ args, options });
    return {
      roots: values.root ?? [],
      allowed: values.allow ?? [],
      readOnly: values["read-only"] ?? false,
      tools: values.tools?.flatMap((list) => list.split(",").map((name) => name.trim())).filter(Boolean),
      structured: values.structured ?? false,
    };
  } catch {
    return undefined;
  }
}
