import { basename } from "pathe";
import { dirname } from "../base/absolute-path.ts";
import { messageOf, UsageError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { parseFile } from "../framework/origin.ts";
import { applyBaselines } from "../lint/baseline.ts";
import { checkFile, type FileResult } from "../lint/check-file.ts";
import type { Finding } from "../lint/finding.ts";
import { groupSightings, inHarnessOrder } from "../lint/group.ts";
import { Judge } from "../lint/judge.ts";
import { lint } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import { Suite } from "../lint/suite.ts";
import { CONFIG_NAME, ConfigError } from "../project/config.ts";
import { isYamlFile, whyLeftOut } from "../project/discover.ts";
import { isRealFile } from "../project/location.ts";
import type { Pin } from "../project/pin.ts";
import { mayBeOurs, roleOf } from "../project/recognize.ts";
import { declaredRuns } from "../project/runs.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Status } from "./protocol.ts";

/** A reason why a file could not be checked. It belongs to no rule, so it can be neither ignored nor fixed. */
export type Failure = Pick<Finding, "file" | "start" | "end" | "severity" | "message" | "related">;
export type Problem = Finding | Failure;

/** What checking one open file gives. As on the command line, some of it may lie in the experiment or the config. */
export interface Report {
  readonly problems: readonly Problem[];
  /** Unset for a file that is not ours, or could not be checked. */
  readonly status?: Status;
}

const NOT_OURS: Report = { problems: [] };

export function isFinding(problem: Problem): problem is Finding {
  return "rule" in problem;
}

export function isConfig(path: string): boolean {
  return basename(path) === CONFIG_NAME;
}

/** What `task-lint PATH` says, less the findings in other tasks. */
export function reportOf(workspace: Workspace, path: string): Report {
  return workspace.reader.remember(`report on ${path}`, () =>
    explainingFailure(workspace, path, () => {
      const kind = kindOf(workspace, path);
      if (!kind) return NOT_OURS;
      const { findings, failures, files, pins, harnesses } = lint(workspace, [path]);
      const isAlone = files.every((file) => file === path);
      const shown = findings.filter(({ file }) => file === path || (isAlone && isRealFile(file)));
      return {
        problems: [...shown, ...failures.map((message) => failureOf(path, message))],
        status: pins[0] && statusOf(kind, pins[0], harnesses),
      };
    }),
  );
}

/** What a file shows without the rest of its suite. It stands in while that is being read. */
export function reportAlone(workspace: Workspace, path: string): Report {
  return explainingFailure(workspace, path, () => {
    const result = kindOf(workspace, path) && ownResult(workspace, path);
    if (!result) return NOT_OURS;
    const judge = new Judge(workspace, new Suite(workspace, select(workspace, [path]), [result]), [result]);
    judge.admit([...result.sightings, ...result.sightingsAlone], result);
    const findings = groupSightings(judge.judged).filter(({ file }) => file === path);
    return {
      problems: applyBaselines(workspace, { findings, files: [path], isSettled: () => false }).findings,
      status: statusOf(result.role, result.pin, inHarnessOrder(result.harnesses)),
    };
  });
}

export function ownResult(workspace: Workspace, path: string): FileResult | undefined {
  if (!isYamlFile(path)) return undefined;
  const project = workspace.projectOf(path);
  const result = project.whyLeavesOut(path) ? undefined : checkFile(workspace, path);
  if (result && whyLeftOut(workspace, path)) return undefined;
  return result ?? (project.experiments.includes(path) ? checkFile(workspace, path, "experiment") : undefined);
}

function kindOf(workspace: Workspace, path: string): Status["kind"] | undefined {
  if (!isConfig(path)) return ownResult(workspace, path)?.role;
  // This throws for a fault in the runs, which would otherwise show only once there is a task.
  declaredRuns(workspace, workspace.projectOf(path), workspace.pinAt(dirname(path)).release);
  return "config";
}

function statusOf(kind: Status["kind"], { version, file }: Pin, harnesses: readonly string[]): Status {
  return { kind, release: version, pinnedIn: file, harnesses };
}

/** A file that could not be checked must not look clean. */
function explainingFailure(workspace: Workspace, path: string, check: () => Report): Report {
  try {
    return check();
  } catch (error) {
    if (!isConfig(path) && !looksOurs(workspace, path)) return NOT_OURS;
    if (!(error instanceof ConfigError)) {
      const prefix = error instanceof UsageError ? "" : "This is a bug in task-lint: ";
      return { problems: [failureOf(path, `This file is not checked. ${prefix}${messageOf(error)}`)] };
    }
    const { location, message } = error;
    const cause: Failure = { ...location, severity: "error", message, related: [] };
    if (location.file === path) return { problems: [cause] };
    const effect = failureOf(path, `This file is not checked until ${CONFIG_NAME} is mended. ${message}`);
    return { problems: [cause, { ...effect, related: [{ ...location, message: "the fault" }] }] };
  }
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
