// When a container dies or its image does not build, coder-eval writes a record that names no harness and no release.
import { groupBy, unique } from "../../base/collections.ts";
import type { TaskRecord } from "./record.ts";
import { keyOf, type Row } from "./row.ts";

export const NO_HARNESS = "unknown";

/**
 * Fills in such a record from its run: the harness of `--type`, or else the one that the task's other repeats ran on, or
 * else the one that its whole variant ran on. Where they do not tell, it stays unknown.
 */
export function adoptionBy(rows: readonly Row[], type: string | undefined): (record: TaskRecord) => TaskRecord {
  const harnessesBy = (key: (row: Row) => string) =>
    new Map([...groupBy(rows, key)].map(([name, group]) => [name, theOnly(group.map(({ harness }) => harness))]));
  const [ofTask, ofVariant] = [harnessesBy((row) => keyOf(row.variant, row.task)), harnessesBy((row) => row.variant)];
  const release = theOnly(rows.map((row) => row.release));
  return (record) => {
    const variant = record.variant_id ?? "default";
    const harness = type ?? ofTask.get(keyOf(variant, record.task_id)) ?? ofVariant.get(variant);
    return { ...record, agent_type: harness ?? NO_HARNESS, environment_info: { coder_eval: release } };
  };
}

function theOnly<T>(values: readonly T[]): T | undefined {
  return unique(values).length === 1 ? values[0] : undefined;
}
