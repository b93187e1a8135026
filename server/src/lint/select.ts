import { basename, dirname } from "pathe";
import { UsageError } from "../base/errors.ts";
import { CONFIG_NAME } from "../project/config.ts";
import { isYamlFile, yamlFilesIn } from "../project/discover.ts";
import { mayHoldPin } from "../project/pin.ts";
import type { Workspace } from "../project/workspace.ts";

/** What a list of paths asks to have checked. */
export interface Selection {
  /** YAML files, ours or not. */
  readonly files: readonly string[];
  readonly folders: readonly string[];
  /** The files that were named one by one. */
  readonly named: ReadonlySet<string>;
}

/** A folder stands for the files in it, and a config or a pin for the files that it governs. */
export function select(workspace: Workspace, paths: readonly string[]): Selection {
  const { config, cwd } = workspace.options;
  const fallback = config === undefined ? cwd : dirname(workspace.absolute(config));
  const files = new Set<string>();
  const named = new Set<string>();
  const folders: string[] = [];
  for (const written of paths.length > 0 ? paths : [fallback]) {
    const path = workspace.absolute(written);
    const kind = workspace.reader.kind(path);
    if (!kind) throw new UsageError(`${written} does not exist.`);
    if (kind === "folder") folders.push(path);
    else named.add(path);
    for (const file of kind === "folder" ? yamlFilesIn(workspace, path) : filesBehind(workspace, path)) files.add(file);
  }
  return { files: [...files].sort(), folders, named };
}

function filesBehind(workspace: Workspace, file: string): readonly string[] {
  const project = workspace.projectOf(file);
  if (file === project.configFile || basename(file) === CONFIG_NAME) return yamlFilesIn(workspace, dirname(file));
  const isWorkflow = file.includes("/.github/workflows/");
  if (!isWorkflow && !mayHoldPin(basename(file))) return isYamlFile(file) && project.takes(file) ? [file] : [];
  const folder = isWorkflow ? dirname(dirname(dirname(file))) : dirname(file);
  return workspace.pinAt(folder).file === file
    ? yamlFilesIn(workspace, folder).filter((each) => workspace.pinAt(dirname(each)).file === file)
    : [];
}
