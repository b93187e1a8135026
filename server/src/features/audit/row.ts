import { NEWEST_RELEASE } from "../../base/release.ts";
import type { Framework } from "../../framework/framework.ts";
import { type Cell, isIgnored } from "../../framework/matrix/cells.ts";
import type { TurnData, TurnUnit } from "../../framework/matrix/limit-rows.ts";
import { Matrix } from "../../framework/matrix/matrix.ts";
import { countModelCalls, countToolCalls } from "./counts.ts";
import type { TaskRecord } from "./record.ts";

/** What the cap counts: `ignored` where it is never read, `unused` where no agent runs. */
export type CapUnit = TurnUnit | "ignored" | "unused";

/** Where a row ran. Rows are summed up and compared by this. */
export interface Arm {
  readonly harness: string;
  readonly variant: string;
  readonly release: string | null;
}

/** All that is kept of a record. Null is a figure that the record cannot give. */
export interface Row extends Arm {
  readonly task: string;
  readonly status: string;
  /** Whether the cap cut the agent off. */
  readonly capped: boolean | null;
  /** Whether the record says so. */
  readonly flaggedAsCapped: boolean | null;
  readonly toolCalls: number | null;
  readonly modelCalls: number | null;
  /** Null too where there was no cap. */
  readonly maxTurns: number | null;
  readonly unit: CapUnit | null;
  readonly file: string;
}

export interface Provenance {
  readonly file: string;
  readonly release: string | null;
  readonly framework: Framework | undefined;
  /** The built-in harness whose way of recording this one shares. */
  readonly recorder: string;
}

/** For how a harness records, where the release is not known. */
const NEWEST = new Matrix(NEWEST_RELEASE);

export function rowOf(record: TaskRecord, { file, release, framework, recorder }: Provenance): Row {
  const exchanges = record.iterations ?? [];
  const cap = record.task_config?.resolved?.run_limits?.max_turns;
  const cell = framework?.matrix.cell("max_turns", record.agent_type);
  const isFlagged = wasFlagged(record);
  return {
    task: record.task_id,
    variant: record.variant_id ?? "default",
    harness: record.agent_type,
    release,
    status: record.final_status,
    capped: isFlagged && wasCut(record, (framework?.matrix ?? NEWEST).cell("max_turns", recorder)),
    flaggedAsCapped: isFlagged,
    toolCalls: countToolCalls(exchanges),
    modelCalls: countModelCalls(exchanges, recorder, cell?.unit),
    maxTurns: typeof cap === "number" ? cap : null,
    unit: cell ? unitOf(cell) : null,
    file,
  };
}

/** The record's own flag misses a cap that is hit in the exchange that ends a dialog. */
function wasFlagged({ max_turns_exhausted, iterations }: TaskRecord): boolean | null {
  if (max_turns_exhausted || iterations?.some((exchange) => exchange.max_turns_exhausted)) return true;
  return iterations?.length ? false : null;
}

/** For a row that is flagged. A flag that ended a dialog cut the agent off, whether or not it was right. */
function wasCut({ max_turns_exhausted, iterations, simulation }: TaskRecord, cell: Cell<TurnData>): boolean {
  if (!cell.flagsByToolCalls || (simulation && max_turns_exhausted)) return true;
  const flagged = iterations?.filter((exchange) => exchange.max_turns_exhausted) ?? [];
  return flagged.length === 0 || flagged.some(({ result_summary }) => result_summary?.subtype !== "success");
}

function unitOf(cell: Cell<TurnData>): CapUnit | null {
  return isIgnored(cell) ? "ignored" : cell.state === "unused" ? "unused" : (cell.unit ?? null);
}

export function armOf({ harness, variant, release }: Arm): Arm {
  return { harness, variant, release };
}

export const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);
