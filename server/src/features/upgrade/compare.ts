import { unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import { query } from "../../base/query.ts";
import type { Framework } from "../../framework/framework.ts";
import { featureAt, pathInTask } from "../../framework/matrix/features.ts";
import { checkFile } from "../../lint/check-file.ts";
import type { Finding } from "../../lint/finding.ts";
import { byPlace } from "../../lint/group.ts";
import { type LintResult, lint, openWorkspace } from "../../lint/lint.ts";
import { select } from "../../lint/select.ts";
import { projectOf } from "../../project/governing.ts";
import { folderPinnedBy, type Pin } from "../../project/pin.ts";
import { frameworkAt, frameworkById } from "../../project/shared-layers.ts";
import { openFile, subjectOf } from "../../project/subject.ts";
import { folderHolding, givenPath, type Workspace, type WorkspaceOptions } from "../../project/workspace.ts";
import { releaseCaveat } from "../release-caveat.ts";
import { behaviourOf, groupShifts, mayShift, type Shift, shiftsOf } from "./meaning.ts";

/** The same files under the pinned release and under another. */
export interface Releases {
  readonly pinned: Workspace;
  readonly target: Workspace;
}

/** A lint at the target, with only the findings that are new or different there, and the changes of meaning. */
export interface Upgrade extends LintResult {
  readonly from: readonly Pin[];
  /** Whether a finding is an error that the pinned release does not have, or not on as many harnesses. */
  isBreak(finding: Finding): boolean;
  /** What the pinned release has and the target does not. */
  readonly gone: readonly Finding[];
  /** Set if either release is newer than ours. */
  readonly caveat?: string;
}

export function openReleases(files: FileReader, options: WorkspaceOptions, version: string): Releases {
  return { pinned: openWorkspace(files, options), target: openWorkspace(files, { ...options, release: version }) };
}

/** The paths, with a pin's file replaced by the files that it governs. Under another release it would govern none. */
export function withoutPins(workspace: Workspace, paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const governed = folderPinnedBy(givenPath(workspace, path)) ? select(workspace, path).files : [];
    return governed.length > 0 ? governed : path;
  });
}

/** `before` is the lint at the pin, for a caller that has it already. */
export function compare(releases: Releases, paths: readonly string[], before = lintAtPin(releases, paths)): Upgrade {
  const after = lint(releases.target, paths);
  // A migration rewrites the pin in the config, which moves what follows it on that line.
  const columnOf = ({ file, start }: Finding): number =>
    file === projectOf(releases.pinned, file).configFile ? 0 : start.column;
  const placeKey = (finding: Finding): string => `${identity(finding)} ${finding.start.line}:${columnOf(finding)}`;
  const earlier = new Map(before.findings.map((finding) => [placeKey(finding), finding]));
  const later = new Set(after.findings.map(placeKey));
  const changed = after.findings.filter((finding) => {
    const old = earlier.get(placeKey(finding));
    if (!old || isUnmigrated(finding)) return true;
    // That an error is only a warning under a release that we do not know is no change.
    const isCapped = old.severity === "error" && frameworkOf(releases.target, finding.file).newerVersion !== undefined;
    const severity = isCapped ? finding.severity : old.severity;
    return signature({ ...old, severity }, releases.pinned) !== signature(finding, releases.target);
  });
  const explained = new Set(
    changed.flatMap(({ file, key, harnesses }) => harnesses.map((name) => `${file} ${key} ${name}`)),
  );
  const shifts = after.files
    .flatMap((file) => shiftsIn(releases, file))
    .filter(({ at, harness }) => !explained.has(`${at.file} ${at.key} ${harness}`));
  // A finding at a key that has yet to be migrated may come back with the new spelling.
  const unmigrated = new Set(after.findings.filter(isUnmigrated).map(({ file, key }) => `${file} ${key}`));
  return {
    ...after,
    from: before.pins,
    caveat: [releases.target, releases.pinned]
      .flatMap((workspace) => after.files.slice(0, 1).map((file) => releaseCaveat(frameworkOf(workspace, file))))
      .find(Boolean),
    isBreak: breaksSince(before),
    findings: [...changed, ...groupShifts(shifts)].sort(byPlace),
    // Whether a comment is used is not judged for a release that is only asked about.
    gone: before.findings.filter(
      (finding) =>
        !later.has(placeKey(finding)) &&
        !["unused-ignore", "stale-release-file"].includes(finding.rule) &&
        !unmigrated.has(`${finding.file} ${finding.key}`),
    ),
    failures: unique([...before.failures, ...after.failures]),
  };
}

export function lintAtPin({ pinned }: Releases, paths: readonly string[]): LintResult {
  const result = lint(pinned, paths);
  if (result.pins.every(({ source }) => source === "assumed"))
    throw new UsageError(
      "No pin says which release runs today. Give it with --coder-eval, or write it in .coder-eval-version.",
    );
  return result;
}

export function breaksSince(before: LintResult): (finding: Finding) => boolean {
  const isNew = newErrorsSince(before);
  return (finding) => isNew(finding) || (finding.severity === "error" && isUnmigrated(finding));
}

/** The test for an error that an earlier lint does not have, or not on as many harnesses. */
export function newErrorsSince({ findings }: LintResult): (finding: Finding) => boolean {
  const onEach = (finding: Finding): string[] =>
    ["", ...finding.harnesses].map((name) => `${identity(finding)} ${name}`);
  const known = new Set(findings.filter(({ severity }) => severity === "error").flatMap(onEach));
  return (finding) => finding.severity === "error" && !onEach(finding).every((each) => known.has(each));
}

/** Lines move as fixes are made, so a finding is known by its key. */
export function identity({ rule, file, key }: Finding): string {
  return `${rule} ${file} ${key}`;
}

/** It stays on the list where someone has moved the pin already, so that `upgrade --fix` can still migrate it. */
function isUnmigrated({ rule, effect }: Finding): boolean {
  return rule === "removed-key" && effect !== "ignored";
}

function signature({ file, key, severity, effect, harnesses }: Finding, workspace: Workspace): string {
  const path = parseKeyPath(key);
  const feature = featureAt(path) ?? featureAt(pathInTask(path));
  const { matrix } = frameworkOf(workspace, file);
  const cells = feature ? harnesses.map((name) => matrix.cell(feature, name)) : [];
  return JSON.stringify([severity, effect, harnesses, cells.map((cell) => [cell.state, behaviourOf(cell)])]);
}

function frameworkOf(workspace: Workspace, file: string): Framework {
  return frameworkAt(workspace, folderHolding(workspace, file));
}

export function shiftsIn({ pinned, target }: Releases, file: string): Shift[] {
  const [old, before] = [frameworkOf(pinned, file), checkFile(pinned, file)];
  if (before?.role !== "task" || !mayShift(old, frameworkOf(target, file), before.harnesses)) return [];
  return shiftsSince(target, file, old.id, ...before.harnesses);
}

/** Stored, so that the thread that has just parsed the task can work it out. */
const shiftsSince = query(
  "shifts",
  (target: Workspace, file: string, oldId: string, ...harnesses: string[]): Shift[] => {
    const source = openFile(target, file);
    const after = source && subjectOf(target, source);
    return after?.role === "task" ? shiftsOf(frameworkById(target, oldId), harnesses, after) : [];
  },
  { isStored: true },
);
