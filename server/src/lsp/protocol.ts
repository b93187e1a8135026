// What the server and its clients agree on, beyond the standard protocol. docs/editors.md describes each request.

import type { ReleaseMatch } from "../base/release.ts";

export const STATUS_REQUEST = "task-lint/status";
export const RESOLVE_REQUEST = "task-lint/resolve";
export const PARITY_REQUEST = "task-lint/parity";
export const UPGRADE_REQUEST = "task-lint/upgrade";
export const EXPLAIN_REQUEST = "task-lint/explain";
/** Tells the extension that something has changed. It carries a `State`. */
export const STATE_NOTIFICATION = "task-lint/state";

export interface InitializationOptions {
  /** The client is our VS Code extension. */
  readonly isExtension?: boolean;
}

export interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

export interface ViewParams extends DocumentParams {
  /** The answer is a `View`, and not its text alone. */
  readonly withLinks?: boolean;
  /** The release to upgrade to, or the rule to explain. */
  readonly topic?: string;
}

export interface View {
  readonly text: string;
  /** `start` and `end` are offsets into the text. `line` counts from 1. */
  readonly links: readonly {
    readonly start: number;
    readonly end: number;
    readonly uri: string;
    readonly line: number;
  }[];
}

export type FileKind = "task" | "experiment" | "config" | "pin";

/** What a file is checked against. */
export interface Basis extends ReleaseMatch {
  /** The pin as it is written. `fit` says how it stands to `release`. */
  readonly version: string;
  /** The path of the file that pins the release. Without one, the release is assumed. */
  readonly pinnedIn?: string;
  /** `task-lint learn` has recorded the fields of `version`. */
  readonly isLearned?: boolean;
  readonly harnesses: readonly string[];
}

/** Empty for a file that is not ours. */
export interface FileStatus {
  readonly kind?: FileKind;
  /** Unset for a config until its suite has been checked. */
  readonly basis?: Basis;
  /** Why nothing can be checked. */
  readonly problem?: string;
}

export interface State {
  /** By the URI of each open file. */
  readonly files: Readonly<Record<string, FileStatus>>;
}
