import { LRUCache } from "lru-cache";
import { guidesAt, mayHoldGuides } from "../layouts/guides/index.js";
import type { Guide } from "../model/guide.js";
import type { Problem } from "../workspace/listing.js";
import { tryRealPath } from "../workspace/paths.js";
import { Folder, Scan } from "../workspace/scan.js";
import type { Workspace } from "../workspace/workspace.js";

const KNOWN_FOLDERS = 2_000;

interface FolderGuides {
  readonly guides: readonly Guide[];
  readonly problems: readonly Problem[];
}

const NONE: FolderGuides = { guides: [], problems: [] };

/** Finds rule files and decision records one folder at a time, so that a call checks only the folders that it is about. */
export class GuideFinder {
  private readonly known = new LRUCache<string, FolderGuides & { scan: Scan }>({ max: KNOWN_FOLDERS });

  constructor(private readonly workspace: Workspace) {}

  at(folder: string): FolderGuides {
    if (folder !== "" && !(mayHoldGuides(folder) && this.isInside(folder))) return NONE;
    const known = this.known.get(folder);
    if (known?.scan.isCurrent()) return known;
    const scan = new Scan(this.workspace);
    const found = { guides: guidesAt(new Folder(scan, folder, 0)), problems: scan.problems, scan };
    this.known.set(folder, found);
    return found;
  }

  private isInside(folder: string): boolean {
    const real = this.workspace.stat(folder)?.isDirectory() && tryRealPath(this.workspace.absolute(folder));
    return typeof real === "string" && this.workspace.permits(real);
  }
}
