// What a plan can see, for its release and its driver: the sandbox, the task's folder, the reference, and what is mounted.
// A path here is as the commands of the plan spell it. `locate` tells which file of the project that is.
import { absolutePath, dirname } from "../base/absolute-path.ts";
import type { FileKind } from "../base/file-reader.ts";
import { behaves } from "./behaviours.ts";
import {
  type Absence,
  CONTAINER_REFERENCE_DIR,
  CONTAINER_TASK_DIR,
  Container,
  passesVariable,
  usesStockImage,
} from "./container.ts";
import type { Framework } from "./framework.ts";
import { isDocker, type Plan } from "./plan.ts";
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

export class PlanLayout {
  private ownContainer: Container | undefined = undefined;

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
    return this.isContainer ? new PlanLayout(this.plan, this.taskFile, this.framework, false) : this;
  }

  withMounts(specs: readonly string[]): PlanLayout {
    return new PlanLayout(this.plan, this.taskFile, this.framework, this.isContainer, specs);
  }

  get taskFolder(): string | undefined {
    return this.taskFile && dirname(this.taskFile);
  }

  get referenceFolder(): string | undefined {
    const written = this.plan.config.get("reference").get("directory").value;
    return written && this.taskFolder ? absolutePath(this.taskFolder, written) : undefined;
  }

  /** A pre_run command copies, unpacks or fetches, and so may add any file to the sandbox. */
  get hooksBringFiles(): boolean {
    return this.plan.config.get("pre_run").value?.some(({ command }) => BRINGS_FILES.test(command)) ?? true;
  }

  /** Null for one that is certainly unset. */
  variable(name: string, phase: Phase): string | null | undefined {
    const { release, reader, environment } = this.framework;
    const isCopy = this.isContainer && behaves(release, "task-dir-is-a-lone-copy");
    const real = (path: string | undefined): string | undefined =>
      path && this.isContainer ? reader.realPath(path) : path;
    if (name === "TASK_DIR" && phase === "grading") return isCopy ? CONTAINER_TASK_DIR : real(this.taskFolder);
    if (name === "REFERENCE_DIR" && phase === "grading" && behaves(release, "reference-dir-variable"))
      return this.referenceFolder && (isCopy ? CONTAINER_REFERENCE_DIR : this.referenceFolder);
    const value = environment.variables.get(name);
    if (value === undefined || !this.isContainer || passesVariable(this.plan, name)) return real(value);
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
