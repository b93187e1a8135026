import { basename } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { UsageError } from "../../base/errors.ts";
import { query } from "../../base/query.ts";
import type { Framework } from "../../framework/framework.ts";
import { NEWEST_VOCABULARY, type Vocabulary } from "../../framework/models.ts";
import { readSource, Source } from "../../framework/origin.ts";
import type { ModelShape } from "../../framework/schema/shapes.ts";
import { CONFIG_NAME } from "../../project/config.ts";
import { configShape } from "../../project/config-fields.ts";
import { isYamlFile } from "../../project/files/suite-files.ts";
import { projectOf } from "../../project/governing.ts";
import type { Project } from "../../project/project.ts";
import { frameworkAt } from "../../project/shared-layers.ts";
import { openFile } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import { openNewFile } from "./new-file.ts";

/** A task, an experiment or a config, in whatever state its author has it. */
export interface EditorFile extends Vocabulary {
  readonly workspace: Workspace;
  readonly source: Source;
  readonly shape: ModelShape;
  /** Unset for a config, which has to be editable while it is broken. */
  readonly framework?: Framework;
}

/** Undefined for YAML that is not ours, and for a file whose config is too broken to say what it is checked against. */
export const editorFile = query("editor file", (workspace: Workspace, path: string): EditorFile | undefined =>
  basename(path) === CONFIG_NAME ? openConfig(workspace, path) : unlessRefused(() => openSuiteFile(workspace, path)),
);

/** Diagnostics tell of what cannot be read. A request for help is no place to say it again. */
export function unlessRefused<T>(compute: () => T): T | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

function openConfig(workspace: Workspace, path: string): EditorFile | undefined {
  const source = readSource(workspace.reader, path, "config");
  const { release, models } = unlessRefused(() => frameworkAt(workspace, dirname(path))) ?? NEWEST_VOCABULARY;
  return source instanceof Source ? { workspace, source, shape: configShape, release, models } : undefined;
}

function openSuiteFile(workspace: Workspace, path: string): EditorFile | undefined {
  const project = projectOf(workspace, path);
  const source = isYamlFile(path) ? sourceOf(workspace, project, path) : undefined;
  if (!source) return undefined;
  const framework = frameworkAt(workspace, dirname(path));
  const { release, models } = framework;
  return {
    workspace,
    source,
    shape: source.kind === "task" ? models.task : models.experiment,
    release,
    models,
    framework,
  };
}

function sourceOf(workspace: Workspace, project: Project, path: string): Source | undefined {
  return project.whyLeavesOut(path) ? undefined : (openFile(workspace, path) ?? openNewFile(workspace, path));
}
