import { dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { groupBy, unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { isText, valuesAt } from "../../base/plain-data.ts";
import { SAMPLE_FOLDER } from "../../project/files/foreign-folders.ts";
import { unignoredFilesUnder } from "../../project/files/plain-search.ts";
import { isTemplate, mayBeOurs } from "../../project/files/recognize.ts";
import { isYamlFile, yamlFilesIn } from "../../project/files/suite-files.ts";
import { literalGlob } from "../../project/globs.ts";
import { projectAt, projectOf } from "../../project/governing.ts";
import { pathFrom } from "../../project/location.ts";
import { openFile } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import { toPlain } from "../../yaml/nodes.ts";

/** Where a suite keeps its files. */
export interface Layout {
  readonly root: string;
  readonly tasks: readonly string[];
  readonly experiments: readonly string[];
  /** Globs for the config. None where the files lie in the root itself. */
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  isFolder(path: string): boolean;
  isExperiment(file: string): boolean;
  /** Whether an experiment sets `agent.type` itself. */
  namesHarness(experiment: string): boolean;
}

export function findLayout(workspace: Workspace, root: string): Layout {
  const byRole = groupBy(
    yamlFilesIn(workspace, root).filter((file) => projectOf(workspace, file) === projectAt(workspace, root)),
    (file) => openFile(workspace, file)?.kind,
  );
  const [tasks = [], experiments = []] = [byRole.get("task"), byRole.get("experiment")];
  if (tasks.length + experiments.length === 0)
    throw new UsageError(
      `There are no task or experiment files for a config in ${root}. Run init at the root of a suite.`,
    );
  const homes = unique([...homesOf(tasks, root, "tasks"), ...homesOf(experiments, root, "experiments")]);
  const folders = homes.includes(root)
    ? []
    : homes.filter((home) => !homes.some((other) => other !== home && isWithin(other, home)));
  const globs = (paths: readonly string[]): string[] => paths.map((path) => literalGlob(pathFrom(root, path)));
  return {
    root,
    tasks,
    experiments,
    include: globs(folders),
    exclude: globs(unique(folders.flatMap((folder) => samplesIn(workspace, folder, root)))),
    isFolder: (path) => workspace.reader.kind(path) === "folder",
    isExperiment: (file) => workspace.reader.kind(file) === "file" && openFile(workspace, file)?.kind === "experiment",
    namesHarness(experiment) {
      const data = toPlain(openFile(workspace, experiment)?.document.root);
      return [...valuesAt(data, "defaults.agent.type"), ...valuesAt(data, "variants.*.agent.type")].some(isText);
    },
  };
}

/** For each top folder with such files: the one with the usual name that holds them all, or else the top folder. */
function homesOf(files: readonly string[], root: string, usualName: string): string[] {
  const groups = groupBy(files, (file) => pathFrom(root, dirname(file)).split("/")[0]);
  return [...groups.values()].map((group) => {
    const shared = foldersAbove(group[0]).filter(
      (folder) => isWithin(root, folder) && group.every((file) => isWithin(folder, file)),
    );
    const top = shared.at(-2) ?? root;
    return shared.findLast((folder) => folder !== root && folder.endsWith(`/${usualName}`)) ?? top;
  });
}

/** What `include` would bring in, though a search without it leaves it out as a template or a fixture. */
function samplesIn(workspace: Workspace, folder: string, root: string): string[] {
  return unignoredFilesUnder(workspace, folder, isYamlFile, { withSamples: true }).flatMap((file) => {
    const { text = "" } = workspace.reader.read(file, LIMITS.yamlBytes);
    if (!mayBeOurs(text)) return [];
    const parts = pathFrom(root, file).split("/");
    const depth = parts.findIndex((part) => SAMPLE_FOLDER.test(part));
    if (depth >= 0) return [[root, ...parts.slice(0, depth + 1)].join("/")];
    return isTemplate(pathFrom(root, file), text) ? [file] : [];
  });
}
