// The changes of all tasks, grouped. This is what `--format json` prints.

import { groupBy, unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import type { Base } from "../../lint/since/past.ts";
import { pathFrom } from "../../project/location.ts";
import type { Reason } from "../parity/reasons.ts";
import { REPEATS, type TaskChange } from "./task-change.ts";

/** Paths are relative to the working folder. */
export interface ChangesReport extends Base {
  readonly version: 1;
  /** The tasks whose results from the base no longer stand, with those that were added or removed. */
  readonly tasks: readonly { readonly file: string; readonly why: readonly string[] }[];
  readonly settings: readonly SettingGroup[];
  /** The changed files that tasks depend on. */
  readonly dependencies: readonly (Group & { readonly file: string; readonly why: string })[];
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly moved: readonly { readonly from: string; readonly to: string }[];
  readonly newlyRun: readonly (Group & { readonly runs: readonly string[] })[];
  readonly noLongerRun: readonly (Group & { readonly runs: readonly string[]; readonly why: string })[];
  readonly comparability: {
    readonly gained: readonly string[];
    readonly lost: readonly { readonly file: string; readonly reasons: readonly Reason[] }[];
  };
  readonly rows: {
    readonly change: number;
    readonly runs: readonly { readonly run: string; readonly change: number }[];
  };
  readonly releases: readonly { readonly from: string; readonly to: string; readonly tasks: number }[];
  /** The changed files of a plugin that no task depends on, and how many tasks load it. */
  readonly plugins: readonly { readonly plugin: string; readonly changed: readonly string[]; readonly tasks: number }[];
}

/** How many tasks something holds for, and which. */
export interface Group {
  readonly tasks: number;
  readonly files: readonly string[];
}

export interface SettingGroup extends Group {
  readonly key: string;
  readonly from: unknown;
  readonly to: unknown;
  readonly runs: readonly string[];
  /** Some of these tasks have other launches, in which it has not changed. */
  readonly isPartial: boolean;
}

interface Side {
  readonly file: string;
  readonly release: string;
  /** Between its harnesses. Unset where they are not compared, or cannot have changed. */
  readonly differences: readonly Reason[] | undefined;
}

export interface Outcome extends TaskChange {
  readonly before: Side | undefined;
  readonly after: Side | undefined;
  readonly plugins: readonly (readonly [plugin: string, changed: readonly string[]])[];
}

export function reportOf({ revision, commit, notes }: Base, all: readonly Outcome[], cwd: string): ChangesReport {
  const shown = (path: string): string => pathFrom(cwd, path);
  const outcomes = all
    .map((outcome) => ({ ...outcome, file: shown(((outcome.after ?? outcome.before) as Side).file) }))
    .sort((left, right) => (left.file < right.file ? -1 : 1));
  const kept = outcomes.flatMap(({ before, after, ...rest }) => (before && after ? { before, after, ...rest } : []));

  /** The like parts of the tasks that exist on both sides, those of the most tasks first. */
  function grouped<T>(
    partsOf: (outcome: (typeof kept)[number]) => readonly T[],
    keyOf: (part: T) => unknown = (part) => part,
  ) {
    const parts = kept.flatMap((outcome) => partsOf(outcome).map((part) => ({ part, file: outcome.file })));
    return [...groupBy(parts, ({ part }) => JSON.stringify(keyOf(part))).values()]
      .map((alike) => {
        const files = unique(alike.map(({ file }) => file));
        return { first: alike[0].part, parts: alike.map(({ part }) => part), group: { tasks: files.length, files } };
      })
      .sort((left, right) => right.group.tasks - left.group.tasks);
  }

  const used = new Set(outcomes.flatMap(({ files }) => files.map(({ path }) => path)));
  const rows = [
    ...groupBy(
      outcomes.flatMap((outcome) => outcome.rows),
      ([run]) => run,
    ),
  ]
    .map(([run, parts]) => ({ run, change: parts.reduce((sum, [, change]) => sum + change, 0) }))
    .filter(({ change }) => change !== 0);
  const isComparable = ({ differences }: Side): boolean => differences?.length === 0;
  return {
    version: 1,
    revision,
    commit,
    notes,
    tasks: outcomes
      .filter(({ isAffected }) => isAffected)
      .map((each) => ({ file: each.file, why: whyOf(each, shown) })),
    settings: grouped(
      ({ settings }) => settings.filter(({ isImplied }) => !isImplied),
      ({ key, from, to }) => [key, from, to],
    ).map(({ first: { key, from, to }, parts, group }) => ({
      key,
      from,
      to,
      ...group,
      runs: unique(parts.flatMap(({ runs }) => runs)),
      isPartial: parts.some(({ isPartial }) => isPartial),
    })),
    dependencies: grouped(({ files }) => files).map(({ first, group }) => ({
      file: shown(first.path),
      why: first.why,
      ...group,
    })),
    added: outcomes.filter(({ before }) => !before).map(({ file }) => file),
    removed: outcomes.filter(({ after }) => !after).map(({ file }) => file),
    moved: kept.flatMap(({ before, after, file }) =>
      before.file === after.file ? [] : { from: shown(before.file), to: file },
    ),
    newlyRun: grouped(({ started }) => (started ? [started] : [])).map(({ first, group }) => ({
      runs: first,
      ...group,
    })),
    noLongerRun: grouped(({ stopped }) => stopped).map(({ first, group }) => ({
      runs: first.runs,
      why: first.cause,
      ...group,
    })),
    comparability: {
      gained: kept
        .filter(({ before, after }) => before.differences?.length && isComparable(after))
        .map(({ file }) => file),
      lost: kept.flatMap(({ before, after: { differences }, file }) =>
        isComparable(before) && differences?.length ? { file, reasons: differences } : [],
      ),
    },
    rows: { change: rows.reduce((sum, { change }) => sum + change, 0), runs: rows },
    releases: grouped(({ before, after }) =>
      before.release === after.release ? [] : [{ from: before.release, to: after.release }],
    ).map(({ first, group }) => ({ ...first, tasks: group.tasks })),
    plugins: [
      ...groupBy(
        outcomes.flatMap(({ plugins }) => plugins),
        ([plugin]) => plugin,
      ),
    ].flatMap(([plugin, loads]) => {
      const changed = loads[0][1].filter((path) => !used.has(path));
      return changed.length > 0
        ? { plugin: shown(plugin), changed: changed.map(shown).sort(), tasks: loads.length }
        : [];
    }),
  };
}

function whyOf(
  { before, after, settings, files, started, stopped }: Outcome,
  shown: (path: string) => string,
): string[] {
  if (!before || !after) return [before ? "removed" : "added"];
  const why = unique([
    ...settings.filter(({ key, isImplied }) => !isImplied && key !== REPEATS).map(({ key }) => key),
    ...files.map((each) => `${each.why}: ${shown(each.path)}`),
    ...(started ? [`now run${under(started)}`] : []),
    ...stopped.map(({ cause, runs }) => `no longer run${under(runs)}${cause && `: ${cause}`}`),
    ...(before.release === after.release ? [] : [`coder-eval ${before.release} to ${after.release}`]),
  ]);
  return why.length > 0 ? why : ["edited"];
}

export function under(runs: readonly string[]): string {
  return runs.length > 0 ? ` under ${listOf(runs)}` : "";
}
