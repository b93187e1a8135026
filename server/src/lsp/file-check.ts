// What the server has to show for one open file.

import { dirname } from "../base/absolute-path.ts";
import { attempt, messageOf, UsageError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import { parseFile } from "../framework/origin.ts";
import { checkFile } from "../lint/check-file.ts";
import type { Finding } from "../lint/finding.ts";
import { lintSelection } from "../lint/lint.ts";
import type { Selection } from "../lint/select.ts";
import { select, selectAlone } from "../lint/select.ts";
import { CONFIG_NAME, ConfigError } from "../project/config.ts";
import { mayBeOurs, roleOf } from "../project/files/recognize.ts";
import { isYamlFile } from "../project/files/suite-files.ts";
import { projectOf } from "../project/governing.ts";
import { isRealFile } from "../project/location.ts";
import { declaredRuns } from "../project/runs.ts";
import { frameworkAt } from "../project/shared-layers.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Status } from "./protocol.ts";

/** A reason why a file could not be checked. It belongs to no rule, so it can be neither ignored nor fixed. */
export type Failure = Pick<Finding, "file" | "start" | "end" | "severity" | "message" | "related">;

export interface FileCheck {
  /** As on the command line, some may lie in the file's experiment or config. */
  readonly marks: readonly Mark[];
  /** Unset for a file that is not ours, or could not be checked. */
  readonly status?: Status;
}

/** What becomes one diagnostic. */
export type Mark = Finding | Failure;

const NOT_OURS: FileCheck = { marks: [] };

export function isFinding(mark: Mark): mark is Finding {
  return "rule" in mark;
}

/** What `task-lint PATH` says, less the findings in other tasks. */
export const fullCheck = query("open file", (workspace: Workspace, path: string) =>
  check(workspace, path, () => select(workspace, path)),
);

/** What a file shows without the rest of its suite. It stands in while that is being read. */
export function checkAlone(workspace: Workspace, path: string): FileCheck {
  return check(workspace, path, () => selectAlone(path));
}

/** The other files that `fullCheck` has to check: all of the suite, for its config or for the experiment of a run. */
export function filesCheckedWith(workspace: Workspace, path: string): readonly string[] {
  const { files = [], dependents = [] } = attempt(() => kindOf(workspace, path) && select(workspace, path)) ?? {};
  return [...files, ...dependents].filter((file) => file !== path);
}

function check(workspace: Workspace, path: string, selection: () => Selection): FileCheck {
  try {
    const kind = kindOf(workspace, path);
    if (!kind) return NOT_OURS;
    const { findings, failures, files, skipped, pins, harnesses } = lintSelection(workspace, selection());
    if (skipped.includes(path)) return NOT_OURS;
    const hasOthers = files.some((file) => file !== path);
    const shown = findings.filter(({ file }) => file === path || (!hasOthers && isRealFile(file)));
    return {
      marks: [...shown, ...failures.map((message) => failureOf(path, message))],
      status: pins[0] && { kind, release: pins[0].version, pinnedIn: pins[0].file, harnesses },
    };
  } catch (error) {
    // A file that could not be checked must not look clean.
    return isConfig(path) || looksOurs(workspace, path) ? { marks: failuresFor(path, error) } : NOT_OURS;
  }
}

function kindOf(workspace: Workspace, path: string): Status["kind"] | undefined {
  if (!isConfig(path))
    return isYamlFile(path) && !projectOf(workspace, path).whyLeavesOut(path)
      ? checkFile(workspace, path)?.role
      : undefined;
  // This throws for a fault in the runs, which would otherwise show only once there is a task.
  declaredRuns(workspace, projectOf(workspace, path).configFile, frameworkAt(workspace, dirname(path)).id);
  return "config";
}

function isConfig(path: string): boolean {
  return path.endsWith(`/${CONFIG_NAME}`);
}

function failuresFor(path: string, error: unknown): Failure[] {
  if (!(error instanceof ConfigError)) {
    const prefix = error instanceof UsageError ? "" : "This is a bug in task-lint: ";
    return [failureOf(path, `This file is not checked. ${prefix}${messageOf(error)}`)];
  }
  const { location, message } = error;
  const cause: Failure = { ...location, severity: "error", message, related: [] };
  if (location.file === path) return [cause];
  const effect = failureOf(path, `This file is not checked until ${CONFIG_NAME} is mended. ${message}`);
  return [cause, { ...effect, related: [{ ...location, message: "the fault" }] }];
}

/** Decided without the config, which may be what is broken. */
function looksOurs({ reader }: Workspace, path: string): boolean {
  const { text = "" } = reader.read(path, LIMITS.fileBytes);
  if (!isYamlFile(path) || !mayBeOurs(text)) return false;
  return text.length > LIMITS.yamlBytes || roleOf(text, parseFile(text, true), () => false) !== undefined;
}

function failureOf(file: string, message: string): Failure {
  return { file, start: { line: 1, column: 1 }, end: { line: 1, column: 1 }, severity: "error", message, related: [] };
}
