// Opens the suite as it was at a merge base, under today's flags.

import { dirname, isWithin } from "../base/absolute-path.ts";
import { isDefined, unique } from "../base/collections.ts";
import { UsageError, unlessRefused } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { NEWEST_RELEASE } from "../base/release.ts";
import { filesOf, type Selection } from "../lint/select.ts";
import type { Past } from "../lint/since/past.ts";
import { formerNamesAmong } from "../lint/since/renames.ts";
import { projectAt, projectOf, repositoryAt } from "../project/governing.ts";
import { pathFrom } from "../project/location.ts";
import { declaredRuns } from "../project/runs.ts";
import { frameworkFor } from "../project/shared-layers.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";
import { historyOf, mergeBaseOf } from "./git-history.ts";
import { type History, type OldFile, pastWorkspace } from "./past-disk.ts";

const BLANK_EXPERIMENT = "experiment_id: default\nvariants: [{ variant_id: default }]\n";

export function openPast(now: Workspace, selection: Selection, revision: string): Past & { readonly history: History } {
  const repository = repositoryOf(now, selection);
  const commit = mergeBaseOf(repository, revision);
  const changed = new Map(historyOf(repository, commit).changed);
  const history = { repository, changed };
  // Files are added to `changed` below, so each workspace gets a copy of it.
  const open = (): Workspace => pastWorkspace(now, { repository, changed: new Map(changed) });
  const real = (path: string): string => now.reader.realPath(path);
  const committed = open();
  const formerNames = formerNamesAmong([...changed.keys()], committed.reader, now.reader);

  /** A run needs its experiment. One that is new starts from nothing, and one that was renamed from its old text. */
  function lend(experiment: string): void {
    if (committed.reader.kind(experiment) || !now.reader.kind(experiment)) return;
    const former = formerNames.get(real(experiment));
    const text = (former && committed.reader.read(former, LIMITS.yamlBytes).text) || BLANK_EXPERIMENT;
    changed.set(real(experiment), lentFile(repository, text));
  }

  const { experiment, cwd } = now.options;
  if (experiment !== undefined) lend(givenPath(now, experiment));
  const notes: string[] = [];
  const projects = unique(filesOf(selection).map((file) => projectOf(now, file)));
  for (const { configFile, experiments } of projects) {
    if (configFile === undefined) continue;
    if (changed.has(real(configFile))) {
      const former = formerNames.get(real(configFile)) ?? configFile;
      if (hasUsableConfig(open(), dirname(former))) continue;
      changed.delete(real(configFile));
      notes.push(`The base has no ${pathFrom(cwd, configFile)} that can be used, so today's applies to it too.`);
    }
    for (const each of experiments) lend(each);
  }
  return { revision, commit, workspace: open(), changed: [...changed.keys()], formerNames, notes, history };
}

export function repositoryOf(workspace: Workspace, { folders, named }: Selection): string {
  const places = [...folders, ...[...named].map(dirname)].map((folder) => workspace.reader.realPath(folder));
  const repositories = unique(places.map((folder) => repositoryAt(workspace, folder)));
  const outermost = repositories.find((outer) => outer && places.every((folder) => isWithin(outer, folder)));
  if (outermost) return outermost;
  throw new UsageError(
    repositories.every(isDefined)
      ? "The paths lie in several git repositories. Compare one at a time."
      : `${places.find((folder) => !repositoryAt(workspace, folder))} is in no git repository, so it has no revisions.`,
  );
}

function hasUsableConfig(past: Workspace, folder: string): boolean {
  const configFile = unlessRefused(() => projectAt(past, folder).configFile);
  const runs = (): unknown => declaredRuns(past, configFile, frameworkFor(past, configFile, NEWEST_RELEASE).id);
  return configFile !== undefined && unlessRefused(runs) !== undefined;
}

function lentFile(repository: string, text: string): OldFile {
  const bytes = Buffer.from(text);
  return { repository, id: "lent", isLink: false, size: bytes.length, bytes };
}
