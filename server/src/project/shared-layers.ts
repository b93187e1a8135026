// What all tasks of a project share, and is therefore loaded once: its release of coder-eval, and its experiments.

import { UsageError } from "../base/errors.ts";
import { query } from "../base/query.ts";
import type { Release } from "../base/release.ts";
import { Framework } from "../framework/framework.ts";
import { loadExperiment } from "../framework/load.ts";
import { cannotRead, readSource, Source } from "../framework/origin.ts";
import { projectOfConfig } from "./governing.ts";
import type { Workspace } from "./workspace.ts";

export const frameworkFor = query(
  "framework",
  (workspace: Workspace, configFile: string | undefined, release: Release) => {
    const { variables, customHarnesses } = projectOfConfig(workspace, configFile);
    const { environment } = workspace.options;
    for (const [name, value] of Object.entries(environment ?? {})) if (value !== undefined) variables.set(name, value);
    return new Framework(
      release,
      workspace.reader,
      { variables, isComplete: environment !== undefined },
      customHarnesses,
    );
  },
);

export const experimentFor = query(
  "experiment",
  (workspace: Workspace, path: string, configFile: string | undefined, release: Release) =>
    loadExperiment(experimentSource(workspace, path), frameworkFor(workspace, configFile, release)),
);

export const experimentSource = query("experiment source", ({ reader }, path: string): Source => {
  const source = readSource(reader, path, "experiment");
  if (!(source instanceof Source)) throw new UsageError(cannotRead(path, source));
  return source;
});
