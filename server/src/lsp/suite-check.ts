// The check of a whole suite: what `task-lint FOLDER` says.

import { groupBy, isDefined } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import { query } from "../base/query.ts";
import { checkFile } from "../lint/check-file.ts";
import { lintSelection } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import { pinAt, projectAt, projectOf } from "../project/governing.ts";
import { isRealFile } from "../project/location.ts";
import type { Workspace } from "../project/workspace.ts";
import { basisOf } from "./file-check.ts";
import { causeOf, explainError, failureIn, type Mark } from "./marks.ts";
import type { FileStatus } from "./protocol.ts";

export interface SuiteCheck extends Omit<FileStatus, "kind"> {
  /** The files that it has the whole truth about. */
  readonly files: ReadonlySet<string>;
  readonly marks: ReadonlyMap<string, readonly Mark[]>;
}

/** It is quick only where the result of each file is at hand. The scheduler sees to that. */
export const checkSuite = query("suite", (workspace: Workspace, folder: string): SuiteCheck => {
  try {
    return workspace.reader.kind(folder) ? lintOf(workspace, folder) : { files: new Set(), marks: new Map() };
  } catch (error) {
    const problem = explainError(error);
    const mark = causeOf(error) ?? failureIn(folder, `This suite is not checked. ${problem}`);
    return { problem, files: new Set(), marks: new Map([[mark.file, [mark]]]) };
  }
});

function lintOf(workspace: Workspace, folder: string): SuiteCheck {
  const selection = select(workspace, folder);
  const { configFile } = projectAt(workspace, folder);
  const placed = new Set<string>();
  const failed: Mark[] = [];
  let hasFiles = false;
  for (const file of selection.files) {
    try {
      const result = checkFile(workspace, file);
      hasFiles ||= result !== undefined;
      for (const message of result?.failures ?? []) {
        placed.add(message);
        failed.push(failureIn(file, message));
      }
    } catch (error) {
      placed.add(messageOf(error));
      failed.push(causeOf(error) ?? failureIn(file, `This file is not checked. ${explainError(error)}`));
    }
  }
  // The command refuses a folder with nothing to check. In an editor, that is a suite about to be written.
  const result = hasFiles ? lintSelection(workspace, selection) : undefined;
  const { findings = [], failures = [], files = [], harnesses = [], pins = [] } = result ?? {};
  const marks = [
    ...findings.filter(({ file }) => isRealFile(file)),
    ...failed,
    ...failures.filter((message) => !placed.has(message)).map((message) => failureIn(configFile ?? folder, message)),
  ];
  const byFile = groupBy(marks, ({ file }) => file);
  if (!hasFiles && failed[0]) return { problem: failed[0].message, files: new Set(), marks: byFile };
  const configs = [configFile, ...files.map((file) => projectOf(workspace, file).configFile)].filter(isDefined);
  return {
    basis: basisOf(pins[0] ?? pinAt(workspace, folder), harnesses),
    files: new Set([...files, ...configs]),
    marks: byFile,
  };
}
