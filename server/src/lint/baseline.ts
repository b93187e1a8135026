import { dirname } from "pathe";
import { absolutePath } from "../base/absolute-path.ts";
import { cached, groupBy, unique } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { ConfigError } from "../project/config.ts";
import { isRealFile, pathFrom } from "../project/location.ts";
import type { Workspace } from "../project/workspace.ts";
import { BASELINE_NAME, type BaselineEntry, formatBaseline, readBaseline } from "./baseline-file.ts";
import { type Candidate, candidatesOf, type Match, match } from "./baseline-match.ts";
import type { Finding } from "./finding.ts";

/** What a lint found before any baseline, and how far it looked. */
export interface Survey {
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  /** Whether `findings` holds all that there is to say of a file, so that an entry without a finding is out of date. */
  isSettled(file: string): boolean;
}

export interface BaselineUse {
  readonly path: string;
  /** How many findings it held back. */
  readonly hidden: number;
  /** Entries that no longer match, each with an absolute `file`. */
  readonly stale: readonly BaselineEntry[];
}

export interface BaselineUpdate {
  readonly path: string;
  readonly text: string;
  readonly entries: number;
  readonly added: number;
  readonly removed: number;
}

/** The baseline for the files of a folder: the one that is named, or else the default one at the root of the suite. */
export function baselinePathAt(workspace: Workspace, folder: string, named = workspace.options.baseline): string {
  if (named) return workspace.absolute(named);
  const project = workspace.projectAt(folder);
  const configured = project.config.get("baseline").value;
  if (configured) return project.path(configured);
  return absolutePath(project.root ?? workspace.repositoryRoot(folder) ?? workspace.options.cwd, BASELINE_NAME);
}

export function applyBaselines(
  workspace: Workspace,
  survey: Survey,
): { findings: readonly Finding[]; baselines: BaselineUse[] } {
  if (workspace.options.baseline === false) return { findings: survey.findings, baselines: [] };
  const known = new Set<Finding>();
  const baselines = baselinesOf(workspace, survey).flatMap((baseline): BaselineUse[] => {
    const { path, entries, findings } = baseline;
    if (!entries) {
      refuseIfNamed(workspace, baseline);
      return [];
    }
    const { fresh, unused } = baseline.match(baseline.candidates(), entries);
    for (const finding of findings) known.add(finding);
    for (const { finding } of fresh) known.delete(finding);
    const stale = unused.map((entry) => ({ ...entry, file: baseline.fileOf(entry) }));
    return [
      { path, hidden: findings.length - fresh.length, stale: stale.filter(({ file }) => survey.isSettled(file)) },
    ];
  });
  return { findings: survey.findings.filter((finding) => !known.has(finding)), baselines };
}

/** The baselines with every finding in them. Entries for files that the survey did not settle stay. */
export function updatedBaselines(workspace: Workspace, survey: Survey, named?: string): BaselineUpdate[] {
  return baselinesOf(workspace, survey, named).map((baseline) => {
    const before = baseline.entries ?? [];
    const candidates = baseline.candidates();
    const kept = before.filter((entry) => !survey.isSettled(baseline.fileOf(entry)));
    const after = [...kept, ...baseline.match(candidates, kept).fresh.map((each) => ({ ...each, item: each.item() }))];
    const added = baseline.match(candidates, before).fresh.length;
    const removed = before.length + added - after.length;
    return { path: baseline.path, text: formatBaseline(after), entries: after.length, added, removed };
  });
}

function baselinesOf(workspace: Workspace, { files, findings }: Survey, named?: string): Baseline[] {
  const paths = new Map<string, string>();
  const pathAt = (folder: string): string => cached(paths, folder, () => baselinePathAt(workspace, folder, named));
  const byPath = groupBy(findings, ({ file }) => pathAt(workspace.folderOf(file)));
  const folders = unique([...files.map((file) => workspace.folderOf(file)), ...paths.keys()]);
  return [...groupBy(folders, pathAt)].map(
    ([path, [folder]]) => new Baseline(workspace, path, folder, byPath.get(path) ?? []),
  );
}

function refuseIfNamed(workspace: Workspace, { path, folder }: Baseline): void {
  const message = `The baseline ${path} does not exist. --update-baseline writes it.`;
  if (workspace.options.baseline) throw new UsageError(message);
  const { value, origin } = workspace.projectAt(folder).config.get("baseline");
  if (value) throw new ConfigError(origin, message);
}

/** One baseline file, with the findings that it has a say on. */
class Baseline {
  readonly entries: readonly BaselineEntry[] | undefined;

  constructor(
    private readonly workspace: Workspace,
    readonly path: string,
    /** One of the folders that it applies to. */
    readonly folder: string,
    readonly findings: readonly Finding[],
  ) {
    const { reader } = workspace;
    this.entries = reader.remember(`baseline ${path}`, () => readBaseline(reader, path));
  }

  candidates(): Candidate[] {
    return candidatesOf(this.findings, this.workspace.reader, (file) => this.nameOf(file));
  }

  fileOf({ file }: BaselineEntry): string {
    return isRealFile(file) ? absolutePath(dirname(this.path), file) : file;
  }

  /** Two files that clash at one key are blamed in turn, as each is checked alone. An entry for either covers both. */
  match(candidates: readonly Candidate[], entries: readonly BaselineEntry[]): Match {
    const { fresh, unused } = match(candidates, entries);
    const mirrored = fresh.map((candidate) => {
      const twin = candidate.finding.related.find(({ key }) => key === candidate.finding.key);
      return twin ? { ...candidate, file: this.nameOf(twin.file) } : candidate;
    });
    const rest = match(mirrored, unused);
    const left = new Set(rest.fresh.map(({ finding }) => finding));
    return { fresh: fresh.filter(({ finding }) => left.has(finding)), unused: rest.unused };
  }

  private nameOf(file: string): string {
    return pathFrom(dirname(this.path), file);
  }
}
