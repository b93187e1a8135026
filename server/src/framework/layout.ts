// What a plan can see, for its release and its driver: the sandbox, the task's folder, the reference, and what is mounted.
// A path here is as the commands of the plan spell it. `locate` tells which file of the project that is.
import { absolutePath, dirname } from "../base/absolute-path.ts";
import type { FileKind } from "../base/file-reader.ts";
import { behaves } from "./behaviours.ts";
import { CRITERION_VARIABLES } from "./commands.ts";
import {
  type Absence,
  CONTAINER_REFERENCE_DIR,
  CONTAINER_TASK_DIR,
  Container,
  passesVariable,
  usesStockImage,
} from "./container.ts";
import type { Task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import { isDocker, type Plan } from "./plan.ts";
import type { Setting } from "./setting.ts";
import { stagedAt } from "./staging.ts";

/** The parts of a task's run, in order. The agent works after the first. */
export type Phase = "pre_run" | "grading" | "post_run";

/** Stands for the sandbox, whose real path differs from run to run. */
export const SANDBOX = "/<run>/sandbox";

export const BRINGS_FILES = /\b(?:cp|mv|ln|rsync|tar|unzip|git|curl|wget|x?copy|robocopy|shutil|zipfile|tarfile)\b/;

export interface Place {
  /** The path in the project that is shown there. It need not exist. */
  readonly source?: string;
  /** The content of a starter file. */
  readonly text?: string;
  /** A folder that is only there to hold what is staged or mounted in it. */
  readonly isMadeFolder?: boolean;
  readonly absence?: Absence;
}

/** The value that a check gets without a container. It takes no plan, since a task that is in no run has none. */
export function variableOnHost(
  name: string,
  task: Setting<Task> | undefined,
  taskFolder: string | undefined,
  { release, environment }: Framework,
): string | undefined {
  if (name === "TASK_DIR") return taskFolder;
  if (name !== "REFERENCE_DIR") return environment.variables.get(name);
  return task && behaves(release, "reference-dir-variable") ? referenceFolderOf(task, taskFolder) : undefined;
}

function referenceFolderOf(task: Setting<Task>, taskFolder: string | undefined): string | undefined {
  const written = task.get("reference").get("directory").value;
  return written && taskFolder ? absolutePath(taskFolder, written) : undefined;
}

export class PlanLayout {
  private ownContainer: Container | undefined = undefined;
  private ownHost: PlanLayout | undefined = undefined;

  /** `taskFile` is unset for an experiment alone. */
  constructor(
    readonly plan: Plan,
    readonly taskFile: string | undefined,
    readonly framework: Framework,
    readonly isContainer = isDocker(plan),
    private readonly moreMounts: readonly string[] = [],
  ) {}

  /** What the same plan would see without a container. */
  get onHost(): PlanLayout {
    this.ownHost ??= this.isContainer ? new PlanLayout(this.plan, this.taskFile, this.framework, false) : this;
    return this.ownHost;
  }

  withMounts(specs: readonly string[]): PlanLayout {
    return specs.length > 0 ? new PlanLayout(this.plan, this.taskFile, this.framework, this.isContainer, specs) : this;
  }

  get taskFolder(): string | undefined {
    return this.taskFile && dirname(this.taskFile);
  }

  get referenceFolder(): string | undefined {
    return referenceFolderOf(this.plan.config, this.taskFolder);
  }

  /** A pre_run command copies, unpacks or fetches, and so may add any file to the sandbox. */
  get hooksBringFiles(): boolean {
    return this.plan.config.get("pre_run").value?.some(({ command }) => BRINGS_FILES.test(command)) ?? true;
  }

  /** Null for one that is certainly unset. */
  variable(name: string, phase: Phase): string | null | undefined {
    const { framework, plan } = this;
    const isOfCheck = CRITERION_VARIABLES.includes(name);
    if (isOfCheck && phase !== "grading") return undefined;
    const value = variableOnHost(name, plan.config, this.taskFolder, framework);
    if (!this.isContainer) return value;
    if (isOfCheck && behaves(framework.release, "task-dir-is-a-lone-copy"))
      return name === "TASK_DIR" ? CONTAINER_TASK_DIR : value && CONTAINER_REFERENCE_DIR;
    if (value === undefined || isOfCheck || passesVariable(plan, name))
      return value && framework.reader.realPath(value);
    return usesStockImage(this.plan) ? null : undefined;
  }

  /** Undefined where nothing is known. The sandbox is shown as it is staged, before any hook has run. */
  locate(path: string): Place | undefined {
    if (path.startsWith(SANDBOX)) return this.locateInSandbox(path.slice(SANDBOX.length) || "/");
    if (path.startsWith(dirname(SANDBOX))) return undefined;
    if (!this.isContainer) return { source: path };
    this.ownContainer ??= new Container(this, this.moreMounts);
    return this.ownContainer.locate(path);
  }

  /** Null where there is certainly nothing. */
  kind(path: string): FileKind | null | undefined {
    const place = this.locate(path);
    if (!place) return undefined;
    if (place.source !== undefined) return this.framework.reader.kind(place.source) ?? null;
    return place.isMadeFolder ? "folder" : place.absence ? null : "file";
  }

  private locateInSandbox(path: string): Place | undefined {
    const sandbox = this.plan.config.get("sandbox");
    const staged = stagedAt(sandbox, path, this.framework);
    if (staged?.isLeftOut) return { absence: "left-out" };
    if (staged !== null) return staged;
    const isFolderOfImage = isDocker(this.plan) && sandbox.get("docker").get("working_dir").value !== null;
    // coder-eval makes these itself.
    return isFolderOfImage || /^\/(?:\.venv|node_modules|cli_mocks)\b/.test(path)
      ? undefined
      : { absence: "not-staged" };
  }
}
