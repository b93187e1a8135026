import { foldersAbove } from "./absolute-path.ts";
import type { FileContent, FileKind, FileReader, FolderEntry } from "./file-reader.ts";
import type { Read } from "./result-store.ts";

type Operation = Read["operation"];

/** One read of the disk, or a remembered result and all that it was computed from, misses included. */
class Computation {
  value: unknown;
  /** A failure is remembered like a value, so that it too is forgotten when its cause changes. */
  failure: { readonly error: unknown } | undefined;
  inputs: Set<Computation> | undefined;
  dependents: Set<Computation> | undefined;

  /** The key of a read is its path. */
  constructor(
    readonly kind: Operation | "result" | "lookup",
    readonly key: string,
  ) {}
}

const LOOKUPS = ["kind", "list", "realPath"] as const;

/** Remembers results together with the reads behind them, so that a changed file forgets exactly what it touches. */
export class RecordingReader implements FileReader {
  private readonly known: Record<Computation["kind"], Map<string, Computation>> = {
    read: new Map(),
    kind: new Map(),
    list: new Map(),
    realPath: new Map(),
    result: new Map(),
    lookup: new Map(),
  };
  /** Those that their inputs do not know of yet. Only `forget` needs that, and most processes never call it. */
  private readonly unlinked: Computation[] = [];
  private current: Computation | undefined;

  constructor(private readonly files: FileReader) {}

  // Texts are not kept: a suite's files outweigh everything that is made from them.
  read(path: string, maxBytes: number): FileContent {
    this.evaluate("read", path, () => undefined);
    return this.files.read(path, maxBytes);
  }

  skim(path: string): string {
    this.evaluate("read", path, () => undefined);
    return this.files.skim(path);
  }

  kind(path: string): FileKind | undefined {
    return this.evaluate("kind", path, () => this.files.kind(path));
  }

  list(folder: string): readonly FolderEntry[] {
    return this.evaluate("list", folder, () => this.files.list(folder));
  }

  canList(folder: string): boolean {
    return this.files.canList(folder);
  }

  gitIgnored(repository: string, paths: readonly string[]): string[] {
    return this.files.gitIgnored(repository, paths);
  }

  realPath(path: string): string {
    return this.evaluate("realPath", path, () => this.files.realPath(path));
  }

  /** `key` must name everything that `compute` depends on, other than files. */
  remember<T>(key: string, compute: () => T): T {
    return this.evaluate("result", key, compute);
  }

  /**
   * For a search through the folders above a file. A stored result names the answer in its key, and is not tied to the
   * listings behind it: those change with every new file, and the answer hardly ever.
   */
  rememberLookup<T>(key: string, compute: () => T): T {
    return this.evaluate("lookup", key, compute);
  }

  /** The reads behind a remembered result, other than those of lookups. */
  readsBehind(key: string): Read[] {
    const reached = new Set(this.known.result.get(key)?.inputs);
    const reads: Read[] = [];
    for (const { kind, key: path, value, inputs = [] } of reached) {
      if (kind === "result") for (const input of inputs) reached.add(input);
      else if (kind !== "lookup") reads.push({ operation: kind, path, answer: value });
    }
    return reads;
  }

  /**
   * Drops the results that a change at `path` makes stale. `content` is a file's text or a folder's listing;
   * `existence` also reaches the folders above, which a new file may bring with it.
   */
  forget(path: string, change: "content" | "existence"): void {
    this.linkDependents();
    const others = change === "content" ? [] : foldersAbove(path);
    for (const each of [path, ...others]) {
      this.drop(this.known.read.get(each));
      for (const operation of LOOKUPS) {
        const known = this.known[operation].get(each);
        // Nearly every result rests on the listing of the root, so it is dropped only if it really differs.
        if (known && JSON.stringify(known.value) !== JSON.stringify(this.files[operation](each))) this.drop(known);
      }
    }
  }

  private evaluate<T>(kind: Computation["kind"], key: string, compute: () => T): T {
    const caller = this.current;
    let computation = this.known[kind].get(key);
    if (!computation) {
      computation = new Computation(kind, key);
      this.current = computation;
      try {
        computation.value = compute();
      } catch (error) {
        computation.failure = { error };
      }
      this.current = caller;
      this.known[kind].set(key, computation);
      if (computation.inputs) this.unlinked.push(computation);
    }
    if (caller) {
      caller.inputs ??= new Set();
      caller.inputs.add(computation);
    }
    if (computation.failure) throw computation.failure.error;
    return computation.value as T;
  }

  private linkDependents(): void {
    for (const computation of this.unlinked.splice(0)) {
      for (const input of computation.inputs ?? []) {
        input.dependents ??= new Set();
        input.dependents.add(computation);
      }
    }
  }

  private drop(computation: Computation | undefined): void {
    if (!computation) return;
    this.known[computation.kind].delete(computation.key);
    for (const input of computation.inputs ?? []) input.dependents?.delete(computation);
    for (const dependent of computation.dependents ?? []) this.drop(dependent);
  }
}
