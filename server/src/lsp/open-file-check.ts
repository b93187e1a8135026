// The check of one open file, which is quick enough for each keystroke.

import { basename } from "pathe";
import { dirname } from "../base/absolute-path.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import { openNewFile } from "../features/editor/new-file.ts";
import { parseFile } from "../framework/origin.ts";
import { checkFile } from "../lint/check-file.ts";
import { lintSelection } from "../lint/lint.ts";
import { type Selection, select, selectAlone } from "../lint/select.ts";
import { CONFIG_NAME } from "../project/config.ts";
import { mayBeOurs, roleOf } from "../project/files/recognize.ts";
import { isYamlFile } from "../project/files/suite-files.ts";
import { pinAt, projectOf, suiteRootOf } from "../project/governing.ts";
import { isRealFile } from "../project/location.ts";
import { folderPinnedBy, type Pin } from "../project/pin.ts";
import { declaredRuns } from "../project/runs.ts";
import { frameworkAt } from "../project/shared-layers.ts";
import type { Workspace } from "../project/workspace.ts";
import { causeOf, explainError, failureIn, type Mark } from "./marks.ts";
import type { Basis, FileKind, FileStatus } from "./protocol.ts";

export interface FileCheck extends FileStatus {
  /** As on the command line, some may lie in the file's experiment or config. */
  readonly marks: readonly Mark[];
  /** The check of its suite may know more. */
  readonly isProvisional?: boolean;
}

const NOT_OURS: FileCheck = { marks: [] };

/**
 * For a task, what `task-lint PATH` says. That takes a glance at the other files, so a task is checked alone until
 * `isSuiteRead`. An experiment always is: what its tasks reveal comes with the check of the suite.
 */
export const checkOpenFile = query("open file", (workspace: Workspace, path: string, isSuiteRead: boolean) => {
  try {
    if (basename(path) === CONFIG_NAME) return checkConfig(workspace, path);
    return checkPin(workspace, path) ?? checkSuiteFile(workspace, path, isSuiteRead);
  } catch (error) {
    return notChecked(workspace, path, error);
  }
});

export function basisOf({ release, version, fit, file, releaseFile }: Pin, harnesses: readonly string[]): Basis {
  return { release, version, fit, pinnedIn: file, isLearned: releaseFile?.applies, harnesses };
}

function checkConfig(workspace: Workspace, path: string): FileCheck {
  // This throws for a fault in the runs, which would otherwise show only once there is a task.
  declaredRuns(workspace, projectOf(workspace, path).configFile, frameworkAt(workspace, dirname(path)).id);
  return { kind: "config", marks: [], isProvisional: true };
}

function checkPin(workspace: Workspace, path: string): FileCheck | undefined {
  const folder = folderPinnedBy(path);
  const pin = folder === undefined ? undefined : pinAt(workspace, folder);
  return pin?.file === path ? { kind: "pin", basis: basisOf(pin, []), marks: [] } : undefined;
}

function checkSuiteFile(workspace: Workspace, path: string, isSuiteRead: boolean): FileCheck {
  if (!isYamlFile(path) || projectOf(workspace, path).whyLeavesOut(path)) return NOT_OURS;
  const role = checkFile(workspace, path)?.role;
  if (role)
    return lintOf(workspace, path, role, role === "task" && isSuiteRead ? select(workspace, path) : selectAlone(path));
  const newFile = projectOf(workspace, path).claims(path) ? openNewFile(workspace, path) : undefined;
  return newFile ? lintOf(workspace, path, newFile.kind as FileKind, { ...selectAlone(path), newFile }) : NOT_OURS;
}

function lintOf(workspace: Workspace, path: string, kind: FileKind, selection: Selection): FileCheck {
  const { findings, failures, skipped, pins, harnesses } = lintSelection(workspace, selection);
  if (skipped.includes(path)) return NOT_OURS;
  return {
    kind,
    isProvisional: selection.isAlone || suiteRootOf(workspace, path) === undefined,
    basis: pins[0] && basisOf(pins[0], harnesses),
    marks: [...findings.filter(({ file }) => isRealFile(file)), ...failures.map((each) => failureIn(path, each))],
  };
}

/** A file that could not be checked must not look clean. */
function notChecked(workspace: Workspace, path: string, error: unknown): FileCheck {
  const [cause, problem] = [causeOf(error), explainError(error)];
  if (cause?.file === path) return { problem, marks: [cause] };
  if (!looksOurs(workspace, path)) return NOT_OURS;
  if (!cause) return { problem, marks: [failureIn(path, `This file is not checked. ${problem}`)] };
  const effect = failureIn(path, `This file is not checked until ${basename(cause.file)} is mended. ${problem}`);
  return { problem, marks: [cause, { ...effect, related: [{ key: "", ...cause, message: "the fault" }] }] };
}

/** Decided without the config, which may be what is broken. */
function looksOurs({ reader }: Workspace, path: string): boolean {
  if (basename(path) === CONFIG_NAME) return true;
  const { text = "" } = reader.read(path, LIMITS.fileBytes);
  if (!isYamlFile(path) || !mayBeOurs(text)) return false;
  return text.length > LIMITS.yamlBytes || roleOf(text, parseFile(text, true), () => false) !== undefined;
}
