import { cached } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import type { FileReader, FolderEntry } from "../base/file-reader.ts";
import type { Read, ResultStore } from "../base/result-store.ts";
import { disk } from "./disk.ts";
import { stampOnDisk } from "./stamp.ts";

export const CACHE_FOLDER = ".task-lint-cache";

interface Fact extends Omit<Read, "answer"> {
  /** Undefined where a later change could go unseen. */
  readonly stamp: string | undefined;
}

interface Entry {
  readonly value: unknown;
  readonly facts: readonly Fact[];
}

export type Entries = ReadonlyMap<string, Entry>;

/** The results of this process, and those of an earlier one whose reads still give the same answers. */
export class Cache implements ResultStore {
  readonly fresh = new Map<string, Entry>();
  private readonly facts = new Map<string, Fact>();
  private readonly verdicts = new Map<Fact, boolean>();
  private readonly listings = new Map<string, readonly FolderEntry[]>();
  private readonly stamps = new Map<string, string | undefined>();

  /** The disk, for the workspace to read through. A file is stamped before it is read, never after. */
  readonly reader: FileReader = {
    ...disk,
    list: (folder) =>
      !this.isKept
        ? disk.list(folder)
        : cached(this.listings, folder, () => disk.list(folder).filter(({ name }) => name !== CACHE_FOLDER)),
    read: (path, maxBytes) => {
      if (this.isKept) this.stampOfFile(path);
      return disk.read(path, maxBytes);
    },
    skim: (path) => {
      if (this.isKept) this.stampOfFile(path);
      return disk.skim(path);
    },
  };

  /** `isKept`: it is going to be saved, so each result needs its facts. */
  constructor(
    readonly isKept: boolean,
    private readonly earlier: Entries = new Map(),
  ) {}

  get isEmpty(): boolean {
    return this.earlier.size + this.fresh.size === 0;
  }

  recall(key: string): Entry | undefined {
    const entry = this.earlier.get(key);
    return this.fresh.get(key) ?? (entry && this.isCurrent(entry) ? entry : undefined);
  }

  keep(key: string, value: unknown, reads: () => readonly Read[]): void {
    const factOf = ({ operation, path, answer }: Read): Fact =>
      cached(this.facts, `${operation} ${path}`, () => ({
        operation,
        path,
        stamp: operation === "read" ? this.stampOfFile(path) : stampOf(path, answer),
      }));
    this.fresh.set(key, { value, facts: this.isKept ? reads().map(factOf) : [] });
  }

  /** Takes over the fresh results of another thread. */
  adopt(entries: Entries): void {
    for (const [key, entry] of entries) this.fresh.set(key, entry);
  }

  /** What a later process can use. */
  get entries(): Entries {
    const current = [...this.earlier].filter(([key, entry]) => !this.fresh.has(key) && this.isCurrent(entry));
    return new Map([...current, ...this.fresh]);
  }

  private isCurrent({ facts }: Entry): boolean {
    return facts.every((fact) =>
      cached(this.verdicts, fact, () => {
        const { operation, path, stamp } = fact;
        return (
          stamp !== undefined &&
          stamp === (operation === "read" ? this.stampOfFile(path) : stampOf(path, this.reader[operation](path)))
        );
      }),
    );
  }

  private stampOfFile(path: string): string | undefined {
    return cached(this.stamps, path, () => attempt(() => fileStamp(path)));
  }
}

/** Short, because reading the stamps back is much of a second run. Most paths are their own real path. */
function stampOf(path: string, answer: unknown): string {
  if (!Array.isArray(answer)) return answer === path ? "" : String(answer);
  return answer.map(({ name, kind, isLink }: FolderEntry) => `${name}/${kind}${isLink ? "@" : ""}`).join("/");
}

/** The change time cannot be set back, so it shows every write, except one within the same tick of the clock. */
export function fileStamp(path: string): string | undefined {
  const stamp = stampOnDisk(path);
  if (!stamp) return "missing";
  const tick = stamp.changedAt % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stamp.changedAt) < tick ? undefined : stamp.text;
}
