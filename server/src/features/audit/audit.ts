import { UsageError } from "../../base/errors.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import { type ConfoundedTask, confoundedPairs, confoundedTasks } from "./confounds.ts";
import { type EqualBudget, equalBudgets } from "./equal-budgets.ts";
import { type Group, groupsOf } from "./figures.ts";
import { findRuns } from "./find.ts";
import { type AuditHost, type Dropped, Ledger, type LeftOut, type Overspent, type Skipped } from "./ledger.ts";
import type { Row } from "./row.ts";
import { type SimulatorSplit, simulatorSplits } from "./simulators.ts";

/** This is the JSON form too. docs/audit.md describes it. */
export interface Audit {
  readonly version: 1;
  readonly runs: readonly string[];
  readonly groups: readonly Group[];
  readonly confounded: readonly ConfoundedTask[];
  readonly equalBudgets: readonly EqualBudget[];
  readonly skipped: readonly Skipped[];
  readonly overspent: readonly Overspent[];
  readonly dropped: readonly Dropped[];
  readonly simulators: readonly SimulatorSplit[];
  readonly leftOut: readonly LeftOut[];
  readonly rows: readonly Row[];
}

export async function audit(workspace: Workspace, folders: readonly string[], host: AuditHost): Promise<Audit> {
  const runs = findRuns(
    host.files,
    folders.map((folder) => givenPath(workspace, folder)),
  );
  const ledger = new Ledger(workspace, host);
  const all = runs.reduce((count, run) => count + run.rows.length, 0);
  let done = 0;
  for (const run of runs) await ledger.addRun(run, () => host.onProgress?.(done++, all));
  const { rows, skipped, overspent, dropped, dialogs, leftOut } = ledger;
  if (rows.length === 0 && skipped.length === 0) {
    const [first] = leftOut;
    throw new UsageError(`There is no row to audit${first ? `: ${first.file} ${first.reason}` : ""}.`);
  }
  const pairs = confoundedPairs(rows);
  return {
    version: 1,
    runs: runs.map(({ path }) => host.shown(path)),
    groups: groupsOf(rows),
    confounded: confoundedTasks(pairs),
    equalBudgets: equalBudgets(pairs),
    skipped,
    overspent,
    dropped: [...dropped.values()],
    simulators: simulatorSplits(dialogs),
    leftOut,
    rows,
  };
}
