import { dirname } from "../../base/absolute-path.ts";
import { cached, groupBy } from "../../base/collections.ts";
import { type KeyPath, pathsOverlap } from "../../base/key-path.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Fix, makesFile, type Operation, operationsOf } from "../../rules/fix.ts";
import type { Change } from "../../yaml/edit-data.ts";
import type { Finding } from "../finding.ts";
import { type LintResult, lint } from "../lint.ts";
import { Draft, type FileChanges, type WhyLocked } from "./draft.ts";

export interface FixAllOptions {
  readonly unsafe?: boolean;
  /** Narrows the fixes to make, for instance to those in one file. */
  takes?(fix: Fix, finding: Finding): boolean;
  readonly whyLocked?: WhyLocked;
}

export interface AppliedFix {
  readonly finding: Finding;
  readonly fix: Fix;
}

export interface DeclinedFix extends AppliedFix {
  readonly reason: string;
}

export interface FixAllResult extends FileChanges {
  readonly applied: readonly AppliedFix[];
  readonly declined: readonly DeclinedFix[];
  /** The lint of the files as they would be. */
  readonly remaining: LintResult;
  /** It sees the files as they would be. */
  readonly workspace: Workspace;
}

/** Far more than fixes need that build on each other. It ends two that undo each other. */
const MAX_ROUNDS = 100;

/** Makes the first allowed fix of each finding, and lints again, until none is left. Nothing is written. */
export function fixAll(workspace: Workspace, paths: readonly string[], options: FixAllOptions = {}): FixAllResult {
  return settle(new Draft(workspace, options.whyLocked), paths, options);
}

/** `fixAll` on a draft that may hold changes already. */
export function settle(draft: Draft, paths: readonly string[], { unsafe, takes }: FixAllOptions): FixAllResult {
  const applied: AppliedFix[] = [];
  for (let round = 0; ; round++) {
    const remaining = lint(draft.workspace, paths);
    const declined: DeclinedFix[] = [];
    // A fix at a place that this round has changed was worked out from old text, and waits for the next round.
    const changed = new Map<string, KeyPath[]>();
    const offers = remaining.findings.flatMap((finding): AppliedFix[] => {
      const fix = finding.fixes.find((each) => (each.safe || unsafe) && (takes?.(each, finding) ?? true));
      return fix ? [{ finding, fix }] : [];
    });
    draft.foresee(offers.map(({ fix }) => fix));
    for (const offer of withJoinedFixes(offers)) {
      const places = offer.fix.operations.flatMap(placesOf);
      if (places.some(([file, path]) => changed.get(file)?.some((taken) => pathsOverlap(path, taken)))) continue;
      const reason =
        round === MAX_ROUNDS
          ? `the fixes did not settle in ${MAX_ROUNDS} rounds`
          : (offer.fix.needsChoice ?? draft.apply(offer.fix, remaining.files));
      if (reason !== undefined) declined.push({ ...offer, reason });
      else {
        for (const [file, path] of places) cached(changed, file, () => []).push(path);
        applied.push(offer);
      }
    }
    if (changed.size === 0) return { ...draft.changes(), applied, declined, remaining, workspace: draft.workspace };
  }
}

/** The first offer of a joined fix does the work of all. One by one, each would take a round of its own. */
function withJoinedFixes(offers: readonly AppliedFix[]): AppliedFix[] {
  const groups = groupBy(offers, (offer) => (offer.fix.isJoined && !offer.fix.needsChoice ? offer.fix.title : offer));
  return [...groups.values()].map((group) => {
    const [{ finding, fix }] = group;
    const operations = operationsOf(group.map((offer) => offer.fix));
    return group.length > 1 ? { finding, fix: { ...fix, operations } } : group[0];
  });
}

/** The empty path stands for a whole file, or for the folder that a new file goes into. */
function placesOf(operation: Operation): [string, KeyPath][] {
  const file = makesFile(operation) ? dirname(operation.file) : operation.file;
  return ("path" in operation ? keyPathsOf(operation) : [[]]).map((path) => [file, path]);
}

function keyPathsOf(change: Change): KeyPath[] {
  const { path } = change;
  if (change.op === "move") return [path, change.to];
  if (change.op === "rename") return [path, [...path.slice(0, -1), change.key]];
  // The items after a removed one move up, so all of the list changes.
  return [change.op === "remove" && typeof path.at(-1) === "number" ? path.slice(0, -1) : path];
}
