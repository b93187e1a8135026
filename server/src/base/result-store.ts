import type { FileReader } from "./file-reader.ts";

/** One read of the disk. `answer` is unset for a file's text. */
export interface Read {
  readonly operation: keyof Pick<FileReader, "read" | "kind" | "list" | "realPath">;
  readonly path: string;
  readonly answer: unknown;
}

/** Keeps plain results from one process to the next, for as long as their reads would give the same answers. */
export interface ResultStore {
  recall(key: string): { readonly value: unknown } | undefined;
  keep(key: string, value: unknown, reads: () => readonly Read[]): void;
}
