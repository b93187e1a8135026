import { dirname } from "../../base/absolute-path.ts";
import { unique } from "../../base/collections.ts";
import { formatKeyPath } from "../../base/key-path.ts";
import { launchKey } from "../../framework/plan.ts";
import type { Refusal } from "../../framework/problem.ts";
import { isYamlFile, yamlFilesIn } from "../../project/discover.ts";
import { openFile, subjectOf } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import { checkFile } from "../check-file.ts";
import { filesThatMayRunUnder } from "../dependents.ts";

/** For each launch of a file (run, variant and harness), what keeps it from running, by place. */
type Obstacles = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** The edited tasks and experiments, and the tasks that inherit from an edited file. */
export function filesReached(workspace: Workspace, edited: readonly string[], checked?: readonly string[]): string[] {
  const { experiment, cwd } = workspace.options;
  return unique(
    edited.flatMap((file) => {
      if (!isYamlFile(file) || !workspace.reader.kind(file)) {
        return workspace.projectOf(file).configFile === file ? yamlFilesIn(workspace, dirname(file)) : [];
      }
      const isFlagged = experiment !== undefined && workspace.absolute(experiment) === file;
      const suite = isFlagged ? (checked ?? yamlFilesIn(workspace, cwd)) : filesThatMayRunUnder(workspace, file, true);
      return [file, ...suite.filter((other) => checkFile(workspace, other)?.experiments.includes(file))];
    }),
  );
}

export function obstaclesOf(workspace: Workspace, file: string): Obstacles {
  return workspace.reader.remember(`obstacles of ${file}`, () => {
    const source = openFile(workspace, file);
    if (!source) return new Map();
    const { refusals, plans } = subjectOf(workspace, source);
    const launches = plans.map((plan): [string, Map<string, string>] => [
      launchKey(plan),
      byPlace([...refusals, ...plan.run.experiment.refusals, ...plan.refusals]),
    ]);
    return new Map([["alone", byPlace(refusals)], ...launches]);
  });
}

/** What a change newly breaks. Where it clears one obstacle, others may come to light that were only hidden. */
export function harmDone(before: Obstacles, after: Obstacles): string | undefined {
  for (const [launch, now] of after) {
    const earlier = before.get(launch) ?? before.get("alone");
    if (!earlier || [...earlier.keys()].some((place) => !now.has(place))) continue;
    const added = [...now].find(([place]) => !earlier.has(place));
    if (added) return added[1];
  }
  return undefined;
}

function byPlace(refusals: readonly Refusal[]): Map<string, string> {
  return new Map(
    refusals
      .filter(({ effect }) => effect !== "ignored")
      .map(({ kind, at, harness, message }) => [
        `${kind} ${at.source.path} ${formatKeyPath(at.path)}`,
        harness ? `${harness} ${message}` : message,
      ]),
  );
}
