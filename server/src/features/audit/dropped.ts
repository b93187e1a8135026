import type { Framework } from "../../framework/framework.ts";
import { appliesMode } from "../../framework/matrix/agent-rows.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { type Feature, ROWS } from "../../framework/matrix/matrix.ts";
import { packagedDefault } from "../../framework/packaged-default.ts";
import type { TaskRecord } from "./record.ts";

export interface Drop {
  readonly setting: string;
  readonly note: string;
}

/** The settings that somebody wrote for this row, and that its harness did not apply. */
export function droppedSettings(record: TaskRecord, framework: Framework): Drop[] {
  return (["agent", "run_limits"] as const).flatMap((section) =>
    Object.entries(record.task_config?.resolved?.[section] ?? {}).flatMap(([key, value]) => {
      const isBlank = !value || (Array.isArray(value) && value.length === 0);
      const note = !isBlank && Object.hasOwn(ROWS, key) && lossOf(key as Feature, value, record, framework);
      const setting = `${section}.${key}`;
      return note && !isPackaged(setting, value, record, framework) ? [{ setting, note }] : [];
    }),
  );
}

function lossOf(feature: Feature, value: unknown, record: TaskRecord, { matrix }: Framework): string | false {
  const { agent_type: harness, task_config: config } = record;
  const cell = matrix.cell(feature, harness);
  if (feature === "permission_mode") {
    const isDocker = config?.resolved?.sandbox?.driver === "docker";
    return !appliesMode(matrix.cell(feature, harness), String(value), isDocker) && cell.note;
  }
  if (feature === "disallowed_tools" && Array.isArray(value)) {
    const { understands } = matrix.cell(feature, harness);
    if (understands && value.some((name) => !understands.includes(name) && matrix.hasCounterpart(name, harness)))
      return cell.note;
  }
  return isIgnored(cell) && cell.note;
}

function isPackaged(setting: string, value: unknown, { task_config }: TaskRecord, framework: Framework): boolean {
  // Without -e the packaged default is the run's experiment, so the source alone does not tell.
  const source = task_config?.lineage?.[setting]?.source ?? "default";
  if (source !== "default" && source !== "experiment-defaults") return false;
  const packaged = packagedDefault(framework).view.at(["defaults", ...setting.split(".")]).value;
  return JSON.stringify(packaged) === JSON.stringify(value);
}
