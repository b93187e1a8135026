import type { KeyPath } from "../base/key-path.ts";
import type { Agent } from "./fields/agent.ts";
import type { Experiment, Mutation, Variant } from "./fields/experiment.ts";
import type { Task } from "./fields/task.ts";
import type { Loaded } from "./load.ts";
import type { Override } from "./overrides.ts";
import type { Refusal } from "./problem.ts";
import type { Setting } from "./setting.ts";

/** One way in which the suite is launched. */
export interface Run {
  /** Tells the runs of a project apart. */
  readonly id: string;
  /** As the config gives it. */
  readonly name: string | undefined;
  /** Which tasks it takes is not known: it may never take the one at hand. */
  readonly isGuessed: boolean;
  /** The packaged default, where the run names none. */
  readonly experiment: Loaded<Experiment>;
  /** The value of `--type` in each launch; undefined for a launch without it. */
  readonly types: readonly (Override | undefined)[];
  /** `--model` and `-D`. */
  readonly overrides: readonly Override[];
  /** `--model` is always given, with a value that we may not know. */
  readonly modelFromCli: boolean;
  readonly cwd: string | undefined;
  readonly os: "linux" | "windows";
  /** False for the run that we assume when neither the config nor `-e` gives one. */
  readonly isDeclared: boolean;
  readonly declaresHarnesses: boolean;
}

/** One task resolved for one run, variant and harness. */
export interface Plan {
  readonly run: Run;
  readonly variant: Setting<Variant>;
  /** The one of the run's `types` that this plan is for. */
  readonly type: Override | undefined;
  /** Undefined where the agent's type is invalid. */
  readonly harness: string | undefined;
  /** The merged task. Its prompt is the task's or the variant's, before mutations; its criteria are as written. */
  readonly config: Setting<Task>;
  /** The agent as the YAML alone gives it. */
  readonly agentBeforeFlags: Setting<Agent>;
  readonly repeats: Setting<number | null>;
  readonly mutations: readonly Setting<Mutation>[];
  /** What goes wrong in this plan, beyond what is wrong with each file alone. */
  readonly refusals: readonly Refusal[];
  /** The prompt that the agent gets; undefined where it cannot be worked out. */
  prompt(): string | null | undefined;
  /** What each layer wrote at a path under agent, run_limits, sandbox, simulation or checker_context, lowest first. */
  layersAt(path: KeyPath): Setting[];
}

export function isDocker({ config }: Pick<Plan, "config">): boolean {
  return config.get("sandbox").get("driver").value === "docker";
}

/** One plan for each run and variant. `--type` changes nothing but the agent's type, so the rest need no second look. */
export function launchesAmong(plans: readonly Plan[]): Plan[] {
  return plans.filter(
    ({ run, variant }, index) => run !== plans[index - 1]?.run || variant !== plans[index - 1]?.variant,
  );
}

/** Tells the plans of one file apart, and is the same in another release or after an edit. */
export function launchKey({ run, variant, harness }: Plan): string {
  return `${run.id} ${variant.origin.key} ${harness}`;
}
