import { dirname } from "./absolute-path.ts";
import type { FileContent, FileKind, FileReader, FolderEntry } from "./file-reader.ts";
import type { Read } from "./result-store.ts";

/** A remembered result and all that it was computed from, misses included. */
export interface Computation<T = unknown> {
  readonly key: string;
  /** Set where this is one read of the disk. */
  readonly read?: Omit<Read, "answer">;
  readonly inputs: Set<Computation>;
  readonly dependents: Set<Computation>;
  readonly isLookup?: boolean;
  value?: T;
  /** A failure is remembered like a value, so that it too is forgotten when its cause changes. */
  failure?: { readonly error: unknown };
}

const NO_INPUTS = new Set<Computation>();
const LOOKUPS = ["kind", "list", "realPath"] as const;

/** Remembers results together with the reads behind them, so that a changed file forgets exactly what it touches. */
export class RecordingReader implements FileReader {
  private readonly computations = new Map<string, Computation>();
  private current: Computation | undefined;

  constructor(private readonly files: FileReader) {}

  read(path: string, maxBytes: number): FileContent {
    // The text is not kept: a suite's files outweigh everything that is made from them.
    this.record("read", path, () => undefined);
    return this.files.read(path, maxBytes);
  }

  kind(path: string): FileKind | undefined {
    return this.record("kind", path, () => this.files.kind(path));
  }

  list(folder: string): readonly FolderEntry[] {
    return this.record("list", folder, () => this.files.list(folder));
  }

  realPath(path: string): string {
    return this.record("realPath", path, () => this.files.realPath(path));
  }

  /** `key` must name everything that `compute` depends on, other than files. */
  remember<T>(key: string, compute: () => T): T {
    return this.evaluate(key, compute, undefined);
  }

  /**
   * For a search through the folders above a file. A stored result names the answer in its key, and is not tied to the
   * listings behind it: those change with every new file, and the answer hardly ever.
   */
  rememberLookup<T>(key: string, compute: () => T): T {
    return this.evaluate(key, compute, undefined, true);
  }

  /** The reads behind a remembered result, other than those of lookups. */
  readsBehind(key: string): Read[] {
    const reached = new Set(this.computations.get(key)?.inputs);
    const reads: Read[] = [];
    for (const { read, value, inputs, isLookup } of reached) {
      if (read) reads.push({ ...read, answer: value });
      else if (!isLookup) for (const input of inputs) reached.add(input);
    }
    return reads;
  }

  /**
   * Drops the results that a change at `path` makes stale. `content` is a file's text or a folder's listing;
   * `existence` also reaches everything below it and the folders above.
   */
  forget(path: string, change: "content" | "existence"): void {
    const others = change === "content" ? [] : [...foldersAbove(path), ...this.pathsBelow(path)];
    for (const each of [path, ...others]) {
      this.drop(this.computations.get(`read ${each}`));
      for (const operation of LOOKUPS) {
        const known = this.computations.get(`${operation} ${each}`);
        // Nearly every result rests on the listing of the root, so it is dropped only if it really differs.
        if (known && JSON.stringify(known.value) !== JSON.stringify(this.files[operation](each))) this.drop(known);
      }
    }
  }

  private pathsBelow(folder: string): Set<string> {
    const prefix = `${folder}/`;
    const paths = new Set<string>();
    for (const { read } of this.computations.values()) if (read?.path.startsWith(prefix)) paths.add(read.path);
    return paths;
  }

  private record<T>(operation: Read["operation"], path: string, read: () => T): T {
    return this.evaluate(`${operation} ${path}`, read, { operation, path });
  }

  private evaluate<T>(key: string, compute: () => T, read: Computation["read"], isLookup = false): T {
    const caller = this.current;
    const known = this.computations.get(key) as Computation<T> | undefined;
    const computation = known ?? {
      key,
      read,
      isLookup,
      inputs: read ? NO_INPUTS : new Set(),
      dependents: new Set(),
      value: undefined,
      failure: undefined,
    };
    if (caller) {
      caller.inputs.add(computation);
      computation.dependents.add(caller);
    }
    if (!known) {
      this.current = computation;
      try {
        computation.value = compute();
      } catch (error) {
        computation.failure = { error };
      }
      this.current = caller;
      this.computations.set(key, computation);
    }
    if (computation.failure) throw computation.failure.error;
    return computation.value as T;
  }

  private drop(computation: Computation | undefined): void {
    if (!computation) return;
    this.computations.delete(computation.key);
    for (const input of computation.inputs) input.dependents.delete(computation);
    for (const dependent of computation.dependents) this.drop(dependent);
  }
}

/** From the folder that holds `path` up to the root of the file system. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let child = path, folder = dirname(path); folder !== child; child = folder, folder = dirname(folder)) {
    folders.push(folder);
    if (folder.endsWith("/")) break;
  }
  return folders;
}
