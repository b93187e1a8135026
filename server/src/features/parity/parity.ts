import { cached, groupBy, unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import type { Release } from "../../base/release.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { yamlFilesIn } from "../../project/files/suite-files.ts";
import { projectAt } from "../../project/governing.ts";
import { frameworkFor } from "../../project/shared-layers.ts";
import { isSkippedTask, openFile, type Subject, subjectOf } from "../../project/subject.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import { pinHere } from "../pin-here.ts";
import { releaseCaveat } from "../release-caveat.ts";
import { type Comparisons, compare, spansHarnesses } from "./comparison.ts";
import { knownHarnesses, refuseUnknownHarness } from "./known-harnesses.ts";
import { type Reason, reasonsIn, type TaskReasons } from "./reasons.ts";
import { type MatrixLine, matrixLines } from "./release-matrix.ts";
import type { ParityRow } from "./rows.ts";
import { type Viewpoint, viewpointOf } from "./viewpoint.ts";

export type ParityReport = MatrixReport | TaskReport | FolderReport;

/** Paths in a report are relative to the working folder. */
interface ReportBase {
  readonly version: 1;
  readonly release: Release;
  /** Set if the pinned release is newer than `release`. */
  readonly caveat?: string;
}

export interface MatrixReport extends ReportBase {
  readonly kind: "matrix";
  readonly isPinned: boolean;
  readonly harnesses: readonly string[];
  readonly rows: readonly MatrixLine[];
}

export interface TaskReport extends ReportBase, Comparisons {
  readonly kind: "task";
  readonly file: string;
  /** Nothing names the harnesses to compare, so these are all that the release has. */
  readonly assumesHarnesses: boolean;
}

export interface FolderReport extends ReportBase {
  readonly kind: "folder";
  /** All that its tasks are pinned to, the most used first. */
  readonly releases: readonly Release[];
  readonly tasks: number;
  readonly assumesHarnesses: boolean;
  readonly comparable: readonly string[];
  readonly notComparable: readonly TaskReasons[];
  /** Tasks that are skipped, do not load, or run on one harness only. */
  readonly notCompared: readonly { readonly file: string; readonly why: string }[];
  /** Differences on values that only the packaged default sets. They do not count against a task. */
  readonly fromDefault: readonly TaskReasons[];
}

/** With no path the release's matrix; for a task or an experiment its tables; for a folder a verdict on each task. */
export function parity(workspace: Workspace, path?: string): ParityReport {
  if (path === undefined) return matrixReport(workspace);
  const absolute = givenPath(workspace, path);
  const kind = workspace.reader.kind(absolute);
  if (!kind) throw new UsageError(`${path} does not exist.`);
  const reporter = new Reporter(workspace);
  if (kind === "folder") return reporter.folder(absolute);
  const source = openFile(workspace, absolute);
  if (!source) throw new UsageError(`${path} is not a task or an experiment.`);
  return reporter.task(subjectOf(workspace, source));
}

/** For any task of a workspace: why its harnesses are not comparable. Undefined where they are not compared. */
export function differencesOnHarnesses(workspace: Workspace): (subject: Subject) => Reason[] | undefined {
  const reporter = new Reporter(workspace);
  return (subject) => {
    const { tables } = reporter.task(subject);
    return whyNotCompared(subject, tables) ? undefined : reasonsIn(tables, countsAgainst);
  };
}

export function countsAgainst({ verdict }: ParityRow): boolean {
  return verdict === "differs" || verdict === "unknown";
}

function matrixReport(workspace: Workspace): MatrixReport {
  const { cwd, types = [] } = workspace.options;
  const project = projectAt(workspace, cwd);
  const pin = pinHere(workspace);
  const { release, source } = pin;
  const framework = frameworkFor(workspace, project.configFile, pin);
  const asked = unique(types.filter((type) => type !== AS_WRITTEN));
  refuseUnknownHarness(asked, project, framework);
  const harnesses = asked.length > 0 ? asked : knownHarnesses(project, framework);
  const isPinned = source !== "assumed";
  return {
    version: 1,
    kind: "matrix",
    release,
    caveat: releaseCaveat(framework),
    isPinned,
    harnesses,
    rows: matrixLines(framework.matrix, harnesses),
  };
}

class Reporter {
  private readonly withAllHarnesses = new Map<Release, Workspace>();
  private readonly view: Viewpoint;

  constructor(private readonly workspace: Workspace) {
    this.view = viewpointOf(workspace);
  }

  task(subject: Subject): TaskReport {
    const { source, plans, framework } = subject;
    const assumesHarnesses =
      !spansHarnesses(plans) && !plans.some(({ run, harness }) => run.declaresHarnesses || !runsAgent(harness));
    const compared = assumesHarnesses ? subjectOf(this.widened(subject), source) : subject;
    const [file, comparisons] = [this.view.shown(source.path), compare(compared, this.view)];
    return {
      version: 1,
      kind: "task",
      release: framework.release,
      caveat: releaseCaveat(framework),
      file,
      assumesHarnesses,
      ...comparisons,
    };
  }

  folder(folder: string): FolderReport {
    const { workspace } = this;
    const compared: TaskReasons[] = [];
    const fromDefault: TaskReasons[] = [];
    const notCompared: { file: string; why: string }[] = [];
    const pinned: Release[] = [];
    let assumesHarnesses = false;
    let caveat: string | undefined;
    for (const path of yamlFilesIn(workspace, folder)) {
      const source = openFile(workspace, path);
      if (source?.kind !== "task") continue;
      const subject = subjectOf(workspace, source);
      if (!subject.isSelected) continue;
      const { file, tables, ...report } = this.task(subject);
      pinned.push(report.release);
      caveat ??= report.caveat;
      const why = whyNotCompared(subject, tables);
      if (why) {
        notCompared.push({ file, why });
        continue;
      }
      assumesHarnesses ||= report.assumesHarnesses;
      compared.push({ file, reasons: reasonsIn(tables, countsAgainst) });
      fromDefault.push({ file, reasons: reasonsIn(tables, ({ verdict }) => verdict === "default") });
    }
    const releases = [...groupBy(pinned, (each) => each)]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([each]) => each);
    const [release] = releases;
    if (!release)
      throw new UsageError(
        `There are no task files in ${folder === workspace.options.cwd ? "this folder" : this.view.shown(folder)}.`,
      );
    const hasReasons = ({ reasons }: TaskReasons): boolean => reasons.length > 0;
    return {
      version: 1,
      kind: "folder",
      release,
      caveat,
      releases,
      tasks: pinned.length,
      assumesHarnesses,
      comparable: compared.filter((task) => !hasReasons(task)).map(({ file }) => file),
      notComparable: compared.filter(hasReasons),
      notCompared,
      fromDefault: fromDefault.filter(hasReasons),
    };
  }

  /** As if `--type` had named every harness of the release. */
  private widened({ framework: { release, matrix } }: Subject): Workspace {
    const { reader, options } = this.workspace;
    return cached(this.withAllHarnesses, release, () => openWorkspace(reader, { ...options, types: matrix.agents }));
  }
}

export function whyNotCompared(subject: Subject, tables: Comparisons["tables"]): string | undefined {
  const starts = tables.map(({ rows }) => rows.find(({ setting }) => setting === "task"));
  if (starts.every((row) => row?.cells.every(({ state }) => state === "rejected"))) return "runs on no harness";
  if (isSkippedTask(subject)) return "skip: true";
  return tables.some(({ columns }) => spansHarnesses(columns)) ? undefined : "runs on one harness only";
}
