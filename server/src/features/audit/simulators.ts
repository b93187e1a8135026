import { groupBy, unique, uniqueBy } from "../../base/collections.ts";
import type { Framework } from "../../framework/framework.ts";
import type { TaskRecord } from "./record.ts";
import { keyOf } from "./row.ts";

export interface SimulatorUse {
  readonly run: string;
  readonly harness: string;
  readonly variant: string;
  /** Null where the release neither pins nor records it. */
  readonly model: string | null;
}

export interface Dialog extends SimulatorUse {
  readonly task: string;
}

export interface SimulatorSplit {
  readonly tasks: readonly string[];
  /** Null where the models are not all known. */
  readonly differs: true | null;
  readonly uses: readonly SimulatorUse[];
}

export function simulatorModelOf(record: TaskRecord, framework: Framework | undefined): string | null {
  const followsRoute = framework?.matrix.cell("simulator_model", record.agent_type).swappedBy;
  return record.simulation?.simulator_model ?? (followsRoute ? record.environment_info?.bedrock_model : null) ?? null;
}

/** The dialogs that ran more than once, and cannot be shown to have had the same simulated user. */
export function simulatorSplits(dialogs: readonly Dialog[]): SimulatorSplit[] {
  const splits = [...groupBy(dialogs, ({ task }) => task)].flatMap(([task, ofTask]) => {
    const uses = uniqueBy(ofTask, keyOf).map(({ run, harness, variant, model }) => ({ run, harness, variant, model }));
    const models = unique(uses.map(({ model }) => model));
    const differs = models.filter(Boolean).length > 1 ? (true as const) : null;
    return differs || (uses.length > 1 && models.includes(null)) ? [{ task, differs, uses }] : [];
  });
  return [...groupBy(splits, ({ uses }) => keyOf(uses)).values()].map((group) => ({
    tasks: group.map(({ task }) => task),
    differs: group[0].differs,
    uses: group[0].uses,
  }));
}
