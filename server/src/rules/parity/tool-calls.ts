// What becomes of a tool's calls on the harnesses that may run a task.
import { memoized, uniqueBy } from "../../base/collections.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Cell } from "../../framework/matrix/cells.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { ToolData } from "../../framework/matrix/tool-rows.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { plansOf, speculativePlansOf } from "../inputs/plans.ts";
import type { HarnessPlan } from "../scopes.ts";

export function toolIn({ harness, config }: HarnessPlan, tool: string, matrix: Matrix): Cell<ToolData> | undefined {
  return matrix.tool(tool, harness, config.get("agent").get("model").value);
}

export function plansOn(harness: string, subject: Subject): HarnessPlan[] {
  return [...plansOf(subject), ...speculativePlansOf(subject)].filter((plan) => plan.harness === harness);
}

/** One cell, or two where the model decides and the task runs with both kinds. None for a name that we do not track. */
export function toolCellsOn(harness: string, tool: string, subject: Subject): Cell<ToolData>[] {
  const { matrix } = subject.framework;
  const usual = matrix.tool(tool, harness);
  if (!usual?.withPatchTool) return usual ? [usual] : [];
  const cells = plansOn(harness, subject).map((plan) => toolIn(plan, tool, matrix) ?? usual);
  return uniqueBy(cells, ({ note }) => note);
}

/** A key in the JSON that is searched for a call of a file or skill tool. */
const PARAMETER = /"(?:file_path|paths|skill|old_string|new_string|patchText)"/;

/** Whether a criterion is about shell commands: it names Bash, or no tool and no parameter of another tool. */
export function countsShellCalls(check: Setting<CriterionOf<"command_executed">>): boolean {
  const tool = check.get("tool_name").value;
  return tool === null ? !PARAMETER.test(check.get("command_pattern").value ?? "") : tool === "Bash";
}

type ToolList = readonly string[] | null | undefined;

/** A tool list as Claude Code reads it: one entry may hold several names, and `Bash(*)` is all of Bash. */
export const entriesOf = memoized((list: ToolList): readonly string[] => {
  const entries = list?.flatMap((text) => text.match(/[^\s,()]+(?:\([^)]*\))?/g) ?? []) ?? [];
  return entries.map((entry) => entry.replace(/\(\*+\)$/, ""));
});

/** Whether a tool list has the tool, whole or for some uses, as in `Bash(git:*)`. */
export function namesTool(list: ToolList, tool: string): boolean {
  return entriesOf(list).some((entry) => entry === tool || entry.startsWith(`${tool}(`));
}

/** Task is Agent's older name, and both tool lists still take it. */
export function namesOf(tool: string): string[] {
  return tool === "Agent" || tool === "Task" ? ["Agent", "Task"] : [tool];
}
