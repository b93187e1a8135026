import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import { cached } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import type { Read, ResultStore } from "../base/result-store.ts";
import { disk } from "./disk.ts";

export const CACHE_FOLDER = ".task-lint-cache";

/** Checking fewer files again is quicker than writing the cache, and a small suite gets no folder at all. */
const WORTH_SAVING = 20;
const DIGEST_BYTES = 32;

interface Fact extends Omit<Read, "answer"> {
  /** Undefined where a later change could go unseen. */
  readonly stamp: string | undefined;
}

interface Entry {
  readonly value: unknown;
  readonly facts: readonly Fact[];
}

/** Results on disk, in one file that is replaced whole, so that two processes can only lose each other's work. */
export class Cache implements ResultStore {
  private readonly entries: Map<string, Entry>;
  private readonly facts = new Map<string, Fact>();
  private readonly verdicts = new Map<Fact, boolean>();
  private readonly stamps = new Map<string, string | undefined>();
  private readonly file: string;
  private added = 0;

  /** The disk, for the workspace to read through. A file is stamped before it is read, never after. */
  readonly reader: FileReader = {
    ...disk,
    list: (folder) => disk.list(folder).filter(({ name }) => name !== CACHE_FOLDER),
    read: (path, maxBytes) => {
      this.stampOfFile(path);
      return disk.read(path, maxBytes);
    },
  };

  /** `identity` names all that results depend on, other than files: the program and its flags. */
  constructor(
    private readonly folder: string,
    private readonly identity: string,
  ) {
    this.file = `${folder}/results`;
    const bytes = attempt(() => (statSync(this.file).isFile() ? readFileSync(this.file) : undefined));
    const body = bytes?.subarray(DIGEST_BYTES);
    this.entries = body && bytes?.subarray(0, DIGEST_BYTES).equals(this.digest(body)) ? deserialize(body) : new Map();
  }

  recall(key: string): Entry | undefined {
    const entry = this.entries.get(key);
    return entry && this.isCurrent(entry) ? entry : undefined;
  }

  keep(key: string, value: unknown, reads: Iterable<Read>): void {
    const facts = Array.from(reads, ({ operation, path, answer }) =>
      cached(this.facts, `${operation} ${path}`, (): Fact => {
        const fact = { operation, path, stamp: operation === "read" ? this.stampOfFile(path) : stampOf(answer) };
        this.verdicts.set(fact, fact.stamp !== undefined);
        return fact;
      }),
    );
    this.entries.set(key, { value, facts });
    this.added++;
  }

  /** A folder that cannot be written only costs time. */
  save(): void {
    if (this.added < WORTH_SAVING) return;
    const body = serialize(new Map([...this.entries].filter(([, entry]) => this.isCurrent(entry))));
    attempt(() => {
      mkdirSync(this.folder, { recursive: true });
      const ignoreFile = `${this.folder}/.gitignore`;
      // A link that came with a checkout must not steer our writes.
      const paths = [this.folder, ignoreFile, this.file];
      if (paths.some((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())) return;
      writeFileAtomic.sync(ignoreFile, "*\n", { fsync: false });
      writeFileAtomic.sync(this.file, Buffer.concat([this.digest(body), body]), { fsync: false });
    });
  }

  private isCurrent({ facts }: Entry): boolean {
    return facts.every((fact) =>
      cached(this.verdicts, fact, () => {
        const { operation, path, stamp } = fact;
        return (
          stamp !== undefined &&
          stamp === (operation === "read" ? this.stampOfFile(path) : stampOf(this.reader[operation](path)))
        );
      }),
    );
  }

  private stampOfFile(path: string): string | undefined {
    return cached(this.stamps, path, () => attempt(() => fileStamp(path)));
  }

  private digest(body: Buffer): Buffer {
    return createHash("sha256").update(this.identity).update(body).digest();
  }
}

function stampOf(answer: unknown): string {
  return JSON.stringify(answer ?? null);
}

/** The change time cannot be set back, so it shows every write, except one within the same tick of the clock. */
export function fileStamp(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "missing";
  const tick = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stats.ctimeMs) < tick
    ? undefined
    : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}
