// What all tasks of a project share, and is therefore loaded once: its release of coder-eval, and its experiments.

import { cached } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { query } from "../base/query.ts";
import { isNewer, type Release } from "../base/release.ts";
import { Framework } from "../framework/framework.ts";
import { loadExperiment } from "../framework/load.ts";
import { cannotRead, readSource, Source } from "../framework/origin.ts";
import { pinAt, projectAt, projectOfConfig } from "./governing.ts";
import type { Pin } from "./pin.ts";
import { learnedIn } from "./release-file.ts";
import type { Workspace } from "./workspace.ts";

/** The coder-eval that a folder's files run on. */
export function frameworkAt(workspace: Workspace, folder: string): Framework {
  return frameworkFor(workspace, projectAt(workspace, folder).configFile, pinAt(workspace, folder));
}

export function frameworkFor(workspace: Workspace, configFile: string | undefined, pin: Pin | Release): Framework {
  if (typeof pin === "string") return frameworkById(workspace, JSON.stringify({ configFile, release: pin }));
  const { release, releaseFile } = pin;
  const id: Identity = { configFile, release, newerVersion: isNewer(pin) ? pin.version : undefined, releaseFile };
  return frameworkById(workspace, JSON.stringify(id));
}

/** What a framework's `id` holds. */
interface Identity extends Pick<Pin, "release" | "releaseFile"> {
  readonly configFile?: string;
  readonly newerVersion?: string;
}

export const frameworkById = query("framework", (workspace: Workspace, id: string) => {
  const { configFile, release, newerVersion, releaseFile }: Identity = JSON.parse(id);
  const { variables, customHarnesses } = projectOfConfig(workspace, configFile);
  const { environment } = workspace.options;
  for (const [name, value] of Object.entries(environment ?? {})) if (value !== undefined) variables.set(name, value);
  const learned = releaseFile && learnedIn(workspace, releaseFile.path);
  // Under another release the plugins are most likely still there.
  for (const name of learned && !releaseFile.applies ? learned.plugins : [])
    cached(customHarnesses, name, () => ({ extends: undefined, fields: {} }));
  return new Framework(
    { id, release, newerVersion, learned: releaseFile?.applies ? learned : undefined, customHarnesses },
    workspace.reader,
    { variables, isComplete: environment !== undefined },
  );
});

export const experimentFor = query("experiment", (workspace: Workspace, path: string, frameworkId: string) =>
  loadExperiment(experimentSource(workspace, path), frameworkById(workspace, frameworkId)),
);

export const experimentSource = query("experiment source", ({ reader }, path: string): Source => {
  const source = readSource(reader, path, "experiment");
  if (!(source instanceof Source)) throw new UsageError(cannotRead(path, source));
  return source;
});
