import type { Task } from "../../framework/fields/task.ts";
import type { Setting } from "../../framework/setting.ts";

const TIGHT_CAP = 20;
const HEADROOM = 1.5;

/** Whether an agent that does the task may well make this many tool calls. */
export function isTight(cap: number, config: Setting<Task>): boolean {
  return cap <= TIGHT_CAP || cap < toolCallsToAllow(config);
}

/** In a dialog the cap starts again with each exchange, so `expected_turns` says nothing of it. */
export function toolCallsToAllow(config: Setting<Task>): number {
  const expected = config.get("run_limits").get("expected_turns").value ?? 0;
  return config.get("simulation").get("enabled").value ? 0 : Math.ceil(HEADROOM * expected);
}
