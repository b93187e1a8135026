// Keeps the result of each query, with the reads and the other results that it rests on.
import { foldersAbove } from "./absolute-path.ts";
import { cached } from "./collections.ts";
import type { FileContent, FileKind, FileReader, FolderEntry } from "./file-reader.ts";
import { type Fact, Memo } from "./memo.ts";
import { type Argument, type QueryDefinition, type QueryHost, query, queryNamed } from "./query.ts";

/** A result that can leave its database. It holds in any other where each of its facts does. */
export interface StoredResult {
  readonly value: unknown;
  readonly facts: readonly Fact[];
}

/** Results from an earlier process, another thread or another database, by query and then by arguments. */
export type ResultStore = (query: string, key: string) => StoredResult | undefined;
export type StoredResults = Map<string, Map<string, StoredResult>>;

export function storeOf(results: StoredResults): ResultStore {
  return (name, key) => results.get(name)?.get(key);
}

// The reads, on which all other results rest. No text is kept: a suite's files outweigh all that is made from them.
const fileVersion = query("version", ({ reader }, path: string) => reader.files.version?.(path) ?? "", {
  fingerprint: String,
});
const fileKind = query("kind", ({ reader }, path: string) => reader.files.kind(path), { fingerprint: String });
const realPath = query("real path", ({ reader }, path: string) => reader.files.realPath(path), { fingerprint: String });
const listing = query("listing", ({ reader }, folder: string) => reader.files.list(folder), {
  fingerprint: (entries) => entries.map(({ name, kind, isLink }) => `${name}/${kind}${isLink ? "@" : ""}`).join("/"),
});

/** A file reader that notes each read, misses included, as an input of the query that is running. */
export class Database implements FileReader {
  private readonly memos = new Map<string, Map<string, Memo>>();
  private readonly host: QueryHost = { reader: this };
  private readonly stores: ResultStore[] = [];
  private running: Memo | undefined = undefined;
  /** How many results of stored queries it has had to compute. */
  newResults = 0;

  constructor(readonly files: FileReader) {}

  read(path: string, maxBytes: number): FileContent {
    this.version(path);
    return this.files.read(path, maxBytes);
  }

  skim(path: string): string {
    this.version(path);
    return this.files.skim(path);
  }

  version(path: string): string {
    return fileVersion(this.host, path);
  }

  kind(path: string): FileKind | undefined {
    return fileKind(this.host, path);
  }

  list(folder: string): readonly FolderEntry[] {
    return listing(this.host, folder);
  }

  canList(folder: string): boolean {
    this.version(folder);
    return this.files.canList(folder);
  }

  realPath(path: string): string {
    return realPath(this.host, path);
  }

  gitIgnored(repository: string, paths: readonly string[]): string[] {
    return this.files.gitIgnored(repository, paths);
  }

  resultOf(definition: QueryDefinition, host: QueryHost, args: readonly Argument[]): unknown {
    const { value, failure } = this.use(this.memoOf(definition, host, args));
    if (failure) throw failure.error;
    return value;
  }

  /** False where a result certainly has to be computed. One that a store has is taken over on the way. */
  isAtHand(definition: QueryDefinition, host: QueryHost, args: readonly Argument[]): boolean {
    const memo = this.memoOf(definition, host, args);
    return memo.state !== "stale" || this.restore(memo);
  }

  /** Takes in a change at a path. A file that comes or goes may bring the folders above it along. */
  invalidate(path: string, change: "content" | "existence"): void {
    for (const each of change === "content" ? [path] : [path, ...foldersAbove(path)]) {
      const [version, ...others] = [fileVersion, fileKind, realPath, listing].map(({ definition }) =>
        this.memos.get(definition.name)?.get(each),
      );
      for (const memo of [version, ...others]) memo?.markStale();
      // The caller knows that the text has changed, also where the reader gives no versions.
      version?.markDependentsStale();
    }
  }

  /** Does work whose reads do not become inputs of the query that is running. */
  unrecorded<T>(work: () => T): T {
    return this.whileRunning(undefined, work);
  }

  useStore(store: ResultStore): void {
    this.stores.push(store);
  }

  /** This database as the store of another. */
  readonly storedResult: ResultStore = (name, key) => {
    const memo = this.memos.get(name)?.get(key);
    const isStorable = memo?.query.isStored && memo.state === "current" && !memo.failure;
    return isStorable ? { value: memo.value, facts: memo.factsBehind } : undefined;
  };

  /** Puts the current results of the stored queries into a table, in place of those that it has. */
  copyResultsTo(results: StoredResults): StoredResults {
    for (const [name, table] of this.memos) {
      for (const key of queryNamed(name).isStored ? table.keys() : []) {
        const result = this.storedResult(name, key);
        if (result) cached(results, name, () => new Map()).set(key, result);
      }
    }
    return results;
  }

  private memoOf(definition: QueryDefinition, host: QueryHost, args: readonly Argument[]): Memo {
    const table = cached(this.memos, definition.name, () => new Map<string, Memo>());
    return cached(table, keyOf(args), () => new Memo(definition, host, args));
  }

  /** Brings a memo up to date, and notes it as an input of the query that is running. */
  private use(memo: Memo): Memo {
    if (memo.state !== "current") this.refresh(memo);
    this.running?.addInput(memo);
    return memo;
  }

  private refresh(memo: Memo): void {
    // In the order of their first use, since an earlier input may decide whether a later one is needed at all.
    for (const input of memo.inputs) if (memo.state === "suspect" && input.state !== "current") this.refresh(input);
    if (memo.state === "stale" && !this.restore(memo)) this.compute(memo);
    memo.state = "current";
  }

  private compute(memo: Memo): void {
    if (memo.query.isStored) this.newResults++;
    try {
      memo.settle(this.whileRunning(memo, () => memo.query.compute(memo.host, ...memo.args)));
    } catch (error) {
      memo.settle(undefined, { error });
    }
  }

  /** Takes a result from a store if its facts hold. Checking them makes them the memo's inputs. */
  private restore(memo: Memo): boolean {
    const holds = ({ query: name, args, fingerprint }: Fact): boolean =>
      this.use(this.memoOf(queryNamed(name), memo.host, args)).fact.fingerprint === fingerprint;
    for (const store of memo.query.isStored ? this.stores : []) {
      const stored = store(memo.query.name, keyOf(memo.args));
      if (!stored || !this.whileRunning(memo, () => stored.facts.every(holds))) continue;
      memo.settle(stored.value);
      return true;
    }
    return false;
  }

  private whileRunning<T>(memo: Memo | undefined, work: () => T): T {
    const caller = this.running;
    memo?.dropInputs();
    this.running = memo;
    try {
      return work();
    } finally {
      this.running = caller;
    }
  }
}

function keyOf(args: readonly Argument[]): string {
  return args.length === 1 ? String(args[0]) : args.join("\0");
}
