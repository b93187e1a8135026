// The library. Its declarations are made from this file alone, so the types here import nothing.
import { resolveTask } from "../features/resolve.ts";
import { lint as lintWorkspace, openWorkspace } from "../lint/lint.ts";
import { disk, hereWith } from "./disk.ts";
import { lintReport, resolveReport } from "./public-report.ts";

/** The flags that the commands share. */
export interface Options {
  /** The folder that paths, given and returned, are relative to. The default is the process's. */
  readonly cwd?: string;
  /** `--coder-eval` */
  readonly release?: string;
  /** `--config` */
  readonly config?: string;
  /** `-e` */
  readonly experiment?: string;
  /** `--run` */
  readonly runs?: readonly string[];
  /** `--tags` */
  readonly tags?: readonly string[];
  /** `--exclude-tags` */
  readonly excludeTags?: readonly string[];
  /** `--driver` */
  readonly driver?: string;
  /** `--type` */
  readonly types?: readonly string[];
  /** `--model` */
  readonly model?: string;
  /** `-D`, each as `path=value` */
  readonly defines?: readonly string[];
}

export interface LintOptions extends Options {
  /** `--rule` */
  readonly rules?: readonly string[];
  /** `--baseline`, or false for `--no-baseline` */
  readonly baseline?: string | false;
}

export interface ResolveOptions extends Options {
  /** The variables that paths may name. The default is the process's environment. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

export type Severity = "error" | "warning" | "info";

/** What coder-eval does with a file that has this fault. */
export type Effect = "skipped" | "aborts" | "setup-error" | "ignored";

/** Both count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface Place {
  /** A path, or a name in angle brackets such as `<command line>`. */
  readonly file: string;
  readonly key: string;
  readonly start: Position;
  readonly end: Position;
}

export interface Finding extends Place {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly harnesses: readonly string[];
  readonly related: readonly (Place & { readonly message: string })[];
  readonly fixes: readonly Fix[];
  readonly effect?: Effect;
}

export interface Fix {
  readonly title: string;
  readonly safe: boolean;
  /** Their positions are all in the files as they are now. Those of one file are in order, and do not overlap. */
  readonly edits: readonly Edit[];
  /** Present if no flag makes this fix, and someone has to choose it: the reason. */
  readonly choice?: string;
  /** Present if the fix cannot be made: the reason. It then has no edits. */
  readonly refused?: string;
}

export interface Edit {
  readonly file: string;
  readonly start: Position;
  readonly end: Position;
  readonly text: string;
  /** Present if the file has to be made. */
  readonly creates?: true;
  /** Present if the new file is a copy of this one, with its bytes and mode. */
  readonly copyOf?: string;
}

export interface LintReport {
  readonly version: 1;
  /** The release that most files were checked against. */
  readonly release: string;
  readonly files: number;
  readonly skipped: number;
  /** The files that one might expect to be checked and that are not. */
  readonly leftOut: readonly { readonly file: string; readonly reason: string }[];
  readonly findings: readonly Finding[];
  /** Present if a file could not be checked, so that the findings are incomplete. */
  readonly failures?: readonly string[];
  /** Present if a baseline applies. */
  readonly baselines?: readonly {
    readonly file: string;
    readonly hidden: number;
    readonly stale: readonly { readonly file: string; readonly rule: string; readonly key: string }[];
  }[];
}

export interface ResolveReport {
  readonly version: 1;
  readonly file: string;
  readonly release: string;
  /** How many dataset rows run; null without a dataset. */
  readonly rows: number | null;
  readonly runs: readonly ResolvedRun[];
  /** Why coder-eval refuses the task, in one launch or in all. */
  readonly refusals: readonly (Place & { readonly rule: string; readonly message: string; readonly effect: Effect })[];
  /** Present if the pinned release is newer than `release`. */
  readonly caveat?: string;
  /** Present if `release` refuses something that the pinned one may take. Such a value is given as it is written. */
  readonly doubts?: ResolveReport["refusals"];
}

export interface ResolvedRun {
  /** Null for coder-eval's packaged default. */
  readonly experiment: string | null;
  readonly variant: string;
  readonly harness: string;
  readonly row: string | null;
  /** The task as coder-eval holds it. An integer past 2^53 is a `bigint`. */
  readonly config: Readonly<Record<string, unknown>>;
  /** Where each written value comes from, by key path. */
  readonly origin: Readonly<
    Record<string, { readonly layer: string; readonly file: string; readonly line: number | null }>
  >;
}

/** Checks files and folders; with none, the working folder. It throws where the command would name a bad input. */
export function lint(paths: readonly string[] = [], options: LintOptions = {}): LintReport {
  if (!Array.isArray(paths)) throw new TypeError("lint takes a list of paths.");
  const workspace = openWorkspace(disk, hereWith(options, options.cwd));
  return lintReport(lintWorkspace(workspace, paths), workspace);
}

/** What `coder-eval run` makes of a task under each run that takes it. */
export function resolve(task: string, options: ResolveOptions = {}): ResolveReport {
  const { cwd, environment = process.env } = options;
  const workspace = openWorkspace(disk, { ...hereWith(options, cwd), environment });
  return resolveReport(resolveTask(workspace, task), workspace.options.cwd);
}
