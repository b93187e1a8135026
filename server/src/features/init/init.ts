import { absolutePath, dirname } from "../../base/absolute-path.ts";
import { UsageError } from "../../base/errors.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { OverlayReader } from "../../base/overlay-reader.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { CONFIG_NAME } from "../../project/config.ts";
import { pinAt, projectAt } from "../../project/governing.ts";
import type { Pin } from "../../project/pin.ts";
import { runsOfTask } from "../../project/runs.ts";
import { frameworkFor } from "../../project/shared-layers.ts";
import type { WorkspaceOptions } from "../../project/workspace.ts";
import { configText, GUESS } from "./config-text.ts";
import { findInvocations } from "./invocations.ts";
import { findLayout } from "./layout.ts";
import { findRuns } from "./runs.ts";
import { findVariables } from "./variables.ts";

export interface Draft {
  readonly file: string;
  readonly text: string;
  readonly pin: Pin;
  readonly tasks: number;
  readonly experiments: number;
  readonly runs: number;
  readonly guesses: number;
}

/** A config for the suite in the working folder, or for that around `options.config`. */
export function draftConfig(files: FileReader, options: WorkspaceOptions): Draft {
  const file = absolutePath(options.cwd, options.config ?? CONFIG_NAME);
  if (files.kind(file)) throw new UsageError(`${file} is there already, and init never overwrites it.`);
  const root = dirname(file);
  // An empty config in its place keeps any above it out of the search.
  const overlay = new OverlayReader(files).set(absolutePath(root, CONFIG_NAME), "");
  const workspace = openWorkspace(overlay, { ...options, config: undefined });
  const layout = findLayout(workspace, root);
  const pin = pinAt(workspace, dirname(layout.tasks[0] ?? layout.experiments[0] ?? file));
  // A bad -e or -D is refused here, as by any other command.
  const project = projectAt(workspace, root);
  runsOfTask(workspace, project, frameworkFor(workspace, project.configFile, pin), file, []);
  const { invocations, unfinished } = findInvocations(workspace, root);
  const found = findRuns(workspace.options, layout, invocations);
  const text = configText(layout, pin, findVariables(workspace, layout, invocations), found, unfinished);
  return {
    file,
    text,
    pin,
    tasks: layout.tasks.length,
    experiments: layout.experiments.length,
    runs: found.runs.length,
    guesses: text.split(GUESS).length - 1,
  };
}
