// The settings that a variant can give all harnesses alike, and the tasks for which that would change what they test.
import type { Feature } from "../../../framework/matrix/matrix.ts";
import type { Plan } from "../../../framework/plan.ts";
import type { Setting } from "../../../framework/setting.ts";
import { isTight } from "../../../rules/parity/tight-cap.ts";
import type { Change } from "../../../yaml/edit-data.ts";

export interface Adjustment {
  /** It is made where the harnesses differ on one of these. It also takes the place of a `-D` for one of them. */
  readonly features: readonly Feature[];
  /** What the user is told, after the difference that it ends. */
  readonly summary: string;
  /** The changes to a variant, given what it gives a task that sets nothing. None if there is nothing to change. */
  changes(blank: Plan): Change[];
  /** Why it would change what this task tests, given the task's plan without it. */
  obstacles(plan: Plan): Obstacle[];
}

export interface Obstacle {
  readonly feature: Feature;
  readonly why: string;
  readonly at: Setting;
}

/** The modes that are meant to hold the agent back. */
const RESTRICTIVE_MODES: readonly unknown[] = ["plan", "default"];

const set = (path: string, value: unknown): Change => ({ op: "set", path: path.split("."), value });

/** One adjustment, because a harness that asks for approval gets nothing done without either the list or the mode. */
export const FULL_ACCESS: Adjustment = {
  features: ["permission_mode", "allowed_tools"],
  summary: "Now every agent has full access: bypassPermissions, and no allow list.",
  changes: () => [set("agent.permission_mode", "bypassPermissions"), set("agent.allowed_tools", null)],
  obstacles({ config }) {
    const [mode, list] = [config.get("agent").get("permission_mode"), config.get("agent").get("allowed_tools")];
    const obstacles: Obstacle[] = [];
    if (RESTRICTIVE_MODES.includes(mode.value))
      obstacles.push({ feature: "permission_mode", why: `${mode.value} holds the agent back`, at: mode });
    // A list with the whole shell is no boundary.
    if (list.value?.length && !list.value.includes("Bash"))
      obstacles.push({ feature: "allowed_tools", why: "it withholds the shell", at: list });
    return obstacles;
  },
};

const NO_CAP: Adjustment = {
  features: ["max_turns"],
  summary: "Now there is no cap, and the timeouts end a row.",
  changes: () => [set("run_limits.max_turns", null)],
  obstacles({ config }) {
    const limits = config.get("run_limits");
    const cap = limits.get("max_turns");
    const because = (why: string): Obstacle[] => [{ feature: "max_turns", why, at: cap }];
    if (!cap.value) return [];
    // Nobody chose the packaged cap, however low it is.
    if (cap.isAuthored && isTight(cap.value, config)) return because("a tight cap may be what the task tests");
    const isBounded = limits.get("task_timeout").value || limits.get("turn_timeout").value;
    return isBounded ? [] : because("no timeout would bound the run without it");
  },
};

export const PROMPT_IN_FRONT: Adjustment = {
  features: ["system_prompt", "system_prompt_file"],
  summary: "Now the run's system prompt is at the front of each task's prompt.",
  changes({ config, variant }) {
    const text = config.get("agent").get("system_prompt").value?.trim();
    if (!text) return [];
    const ownPrompt = variant.get("initial_prompt").value;
    return [
      set("agent.system_prompt", null),
      set("agent.system_prompt_file", null),
      // No mutation applies to a variant's own prompt.
      ...(typeof ownPrompt === "string"
        ? [set("initial_prompt", `${text}\n\n${ownPrompt}`), set("initial_prompt_file", undefined)]
        : [{ op: "insert", path: ["prompt_mutations"], at: "end", value: { type: "prefix", content: text } } as const]),
    ];
  },
  obstacles({ config }) {
    const at = config.get("agent").get("system_prompt");
    const isOwn = at.isWritten && at.origin.layer === "task";
    return isOwn ? [{ feature: "system_prompt", why: "the task's own would give way to the run's", at }] : [];
  },
};

export const ADJUSTMENTS = [FULL_ACCESS, NO_CAP, PROMPT_IN_FRONT];
