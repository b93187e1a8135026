// Stage 7 of a lint: leave out the findings that a baseline knows.

import { absolutePath } from "../../base/absolute-path.ts";
import { cached, groupBy, unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import { query } from "../../base/query.ts";
import { ConfigError } from "../../project/config.ts";
import { departsFromConfig } from "../../project/flags.ts";
import { assumedRootAt, projectAt, projectOf } from "../../project/governing.ts";
import { isRealFile } from "../../project/location.ts";
import { folderHolding, givenPath, type Workspace } from "../../project/workspace.ts";
import type { Finding } from "../finding.ts";
import { candidatesOf, entryOf } from "./candidates.ts";
import { BASELINE_NAME, type BaselineEntry, formatBaseline, readBaseline } from "./file.ts";
import { flagsRecordedIn } from "./flags.ts";
import { match } from "./match.ts";

/** What a lint found before any baseline, and how far it looked. */
export interface FullLint {
  readonly findings: readonly Finding[];
  readonly files: readonly string[];
  /** Whether the lint checked all that could give this entry's finding. Only then does its absence mean that it is mended. */
  hasLookedAt(entry: BaselineEntry): boolean;
}

export interface BaselineUse {
  readonly path: string;
  /** How many findings it held back. */
  readonly hidden: number;
  /** Entries that no longer match. */
  readonly stale: readonly BaselineEntry[];
}

export interface BaselineUpdate {
  readonly file: string;
  /** The text that it was worked out from. Undefined if there is no such file yet. */
  readonly before: string | undefined;
  readonly after: string;
  readonly entries: number;
  readonly added: number;
  readonly removed: number;
}

/** One baseline file, with the findings that it has a say on. */
interface Baseline {
  readonly path: string;
  /** One of the folders that it applies to. */
  readonly folder: string;
  /** The flags of this lint, as its entries would name them. */
  readonly flags: string;
  /** Both are unset if there is no such file. */
  readonly text?: string;
  readonly entries?: readonly BaselineEntry[];
  readonly findings: readonly Finding[];
}

/** The baseline for the files of a folder: the one that is named, or else the default one at the root of the suite. */
export function baselinePathAt(workspace: Workspace, folder: string, named = workspace.options.baseline): string {
  if (named) return givenPath(workspace, named);
  const project = projectAt(workspace, folder);
  const configured = project.config.get("baseline").value;
  if (configured) return project.path(configured);
  return absolutePath(assumedRootAt(workspace, folder), BASELINE_NAME);
}

export function applyBaselines(
  workspace: Workspace,
  lint: FullLint,
): { findings: readonly Finding[]; baselines: BaselineUse[] } {
  if (workspace.options.baseline === false) return { findings: lint.findings, baselines: [] };
  const known = new Set<Finding>();
  const baselines = baselinesOf(workspace, lint).flatMap((baseline): BaselineUse[] => {
    const { path, entries, findings } = baseline;
    if (!entries) {
      refuseIfNamed(workspace, baseline);
      return [];
    }
    // The editor checks one file at each key press, so the entries of all others are passed over at once.
    const involved = new Set(findings.flatMap(({ file, related }) => [file, ...related.map((place) => place.file)]));
    const relevant = entries.filter((entry) => involved.has(entry.file) || lint.hasLookedAt(entry));
    const { fresh, unused } = match(candidatesOf(baseline.findings, workspace.reader), relevant);
    const reported = new Set(fresh.map(({ finding }) => finding));
    for (const finding of findings) if (!reported.has(finding)) known.add(finding);
    const stale = unused.filter((entry) => isSettled(entry, baseline, lint, workspace));
    return [{ path, hidden: findings.length - reported.size, stale }];
  });
  return { findings: lint.findings.filter((finding) => !known.has(finding)), baselines };
}

/**
 * The baselines with every error and warning in them, and no info, which fails no build.
 * An entry notes each set of flags that found it, and stays until a lint under each of them no longer does.
 */
export function updatedBaselines(workspace: Workspace, lint: FullLint, named?: string): BaselineUpdate[] {
  return baselinesOf(workspace, lint, named).map((baseline) => {
    const { path, flags, entries: before = [] } = baseline;
    const faults = baseline.findings.filter(({ severity }) => severity !== "info");
    const candidates = candidatesOf(faults, workspace.reader);
    const kept = before.flatMap((entry) => {
      if (entry.level === "info") return [];
      if (!isSettled(entry, baseline, lint, workspace)) return entry;
      const others = isDeleted(entry, workspace) ? [] : (entry.flags ?? []).filter((each) => each !== flags);
      return others.length > 0 ? { ...entry, flags: others } : [];
    });
    const { fresh, unused } = match(candidates, kept);
    const idle = new Set(unused);
    const after = [
      ...kept.map((entry) =>
        entry.flags && !idle.has(entry) ? { ...entry, flags: unique([...entry.flags, flags]).sort() } : entry,
      ),
      ...fresh.map((each) => entryOf(each, flags)),
    ];
    const added = match(candidates, before).fresh.length;
    const removed = before.length + added - after.length;
    return {
      file: path,
      before: baseline.text,
      after: formatBaseline(after, path),
      entries: after.length,
      added,
      removed,
    };
  });
}

/** Only a lint with the flags that recorded an entry can tell that its finding is gone, unless its file is. */
function isSettled(entry: BaselineEntry, { flags }: Baseline, lint: FullLint, workspace: Workspace): boolean {
  if (!lint.hasLookedAt(entry)) return false;
  if (isDeleted(entry, workspace)) return true;
  return entry.flags
    ? entry.flags.includes(flags)
    : !departsFromConfig(workspace.options, projectOf(workspace, entry.file));
}

function isDeleted({ file }: BaselineEntry, { reader }: Workspace): boolean {
  return isRealFile(file) && !reader.kind(file);
}

function baselinesOf(workspace: Workspace, { files, findings }: FullLint, named?: string): Baseline[] {
  const paths = new Map<string, string>();
  const pathAt = (folder: string): string => cached(paths, folder, () => baselinePathAt(workspace, folder, named));
  const byPath = groupBy(findings, ({ file }) => pathAt(folderHolding(workspace, file)));
  const folders = unique([...files.map((file) => folderHolding(workspace, file)), ...paths.keys()]);
  return [...groupBy(folders, pathAt)].map(([path, [folder]]) => ({
    path,
    folder,
    flags: flagsRecordedIn(path, workspace),
    ...baselineAt(workspace, path),
    findings: byPath.get(path) ?? [],
  }));
}

const baselineAt = query("baseline", ({ reader }, path: string) => readBaseline(reader, path));

function refuseIfNamed(workspace: Workspace, { path, folder }: Baseline): void {
  const message = `The baseline ${path} does not exist. --update-baseline writes it.`;
  if (workspace.options.baseline) throw new UsageError(message);
  const { value, origin } = projectAt(workspace, folder).config.get("baseline");
  if (value) throw new ConfigError(origin, message);
}
