// The check of a whole suite: what `task-lint FOLDER` says.

import { groupBy, isDefined } from "../base/collections.ts";
import { query } from "../base/query.ts";
import { checkSelection } from "../lint/check-selection.ts";
import { lintSelection } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import { pinAt, projectAt, projectOf } from "../project/governing.ts";
import { isRealFile } from "../project/location.ts";
import type { Workspace } from "../project/workspace.ts";
import { causeOf, explainError, failureIn, type Mark } from "./marks.ts";
import { basisOf } from "./open-file-check.ts";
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
  const { results, unread } = checkSelection(workspace, selection);
  const failed = [
    ...[...unread].map(
      ([file, error]) => causeOf(error) ?? failureIn(file, `This file is not checked. ${error.message}`),
    ),
    ...results.flatMap(({ file, failures }) => failures.map((message) => failureIn(file, message))),
  ];
  // The command refuses a folder with nothing to check. In an editor, that is a suite about to be written.
  const result = results.length > 0 ? lintSelection(workspace, selection) : undefined;
  const { findings = [], failures = [], files = [], harnesses = [], pins = [] } = result ?? {};
  const unplaced = failures.filter((failure) => !failed.some(({ message }) => message.endsWith(failure)));
  const marks = [
    ...findings.filter(({ file }) => isRealFile(file)),
    ...failed,
    ...unplaced.map((message) => failureIn(configFile ?? folder, message)),
  ];
  const byFile = groupBy(marks, ({ file }) => file);
  if (!result && failed[0]) return { problem: failed[0].message, files: new Set(), marks: byFile };
  const configs = [configFile, ...files.map((file) => projectOf(workspace, file).configFile)].filter(isDefined);
  return {
    basis: basisOf(pins[0] ?? pinAt(workspace, folder), harnesses),
    files: new Set([...files, ...configs]),
    marks: byFile,
  };
}
