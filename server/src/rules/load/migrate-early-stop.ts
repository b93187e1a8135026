import type { Origin } from "../../framework/origin.ts";
import type { Subject } from "../../project/subject.ts";
import { childKeys, toPlain } from "../../yaml/nodes.ts";
import { type Fix, move, type Operation, prune, remove, rename, safe, set, unsafe } from "../fix.ts";
import type { RefusalInput } from "../scopes.ts";

// `stop_when` did nothing until `run_limits.stop_early: true` turned it on. A `stop_early` block is on by itself, and only
// `false` turns it off. So the keys of a task are migrated together, while it is still known whether they were on.

const SWITCH = ["run_limits", "stop_early"];
const TITLE = "Arm the criteria with stop_early blocks";

/** For `stop_when` and `max_steps_to_decide`. */
export function migrateArming(_: RefusalInput, subject: Subject): Fix[] {
  const blocks = blocksOf(subject);
  if (blocks.length === 0 || subject.role !== "task") return [];
  const switches = subject.plans.map(({ config }) => config.at(SWITCH).value);
  const own = subject.task.view.at(SWITCH);
  const operations = own.value === true ? [...blocks, dropSwitch(own.origin, subject)] : blocks;
  if (!switches.includes(null)) return [safe(TITLE, ...operations)];
  if (!blocks.some(({ op }) => op === "rename")) return [safe("Remove the keys, which had no effect", ...operations)];
  const arm = unsafe(TITLE, ...operations);
  if (switches.includes(true)) return [arm];
  const keepOff = safe("Write stop_early blocks, and keep them turned off", ...blocks, set(own, false));
  return [hasDeclaredRuns(subject) ? keepOff : { ...keepOff, safeIf: "no-experiments" }, arm];
}

/** For `run_limits.stop_early: true`. */
export function migrateSwitch({ refusal: { at } }: RefusalInput, subject: Subject): Fix[] {
  const title = "Let the criteria's stop_early blocks arm the early stop";
  const operations = [...blocksOf(subject), dropSwitch(at, subject)];
  const siblings = subject.plans.filter(({ run }) => run.experiment.source === at.source);
  const unarmed = at.layer === "variant" ? siblings.filter(({ config }) => config.at(SWITCH).value === null) : [];
  const keepOff = unarmed.map(({ variant }) => set(variant.at(SWITCH), false));
  const fix = { title, safe: at.layer === "task", operations: [...operations, ...keepOff] };
  // A task that is migrated after its experiment has lost the switch would be taken to have had it off.
  const isInherited = at.layer === "experiment-defaults" && hasDeclaredRuns(subject);
  return [isInherited ? { ...fix, safe: true, safeIf: "all-tasks-checked" } : fix];
}

function hasDeclaredRuns({ plans }: Subject): boolean {
  return plans.every(({ run }) => run.isDeclared);
}

/** Null hides a lower layer's `false`, as `true` did. */
function dropSwitch(at: Origin, { plans }: Subject): Operation {
  const hidesFalse = plans.some((plan) => plan.layersAt(SWITCH).some(({ value }) => value === false));
  return hidesFalse ? set(at, null) : prune(at);
}

function blocksOf(subject: Subject): Operation[] {
  const criteria = subject.role === "task" ? subject.task.written.get("success_criteria").items() : [];
  return criteria.flatMap((criterion) => {
    const { origin } = criterion;
    const [when, steps] = [origin.child("stop_when"), origin.child("max_steps_to_decide")];
    const polarity = toPlain(when.node);
    if (polarity === null || !criterion.fieldOf("stop_early") || childKeys(origin.node).includes("stop_early")) {
      return criterion.children ? [when, steps].filter(({ node }) => node).map(remove) : [];
    }
    const block = origin.child("stop_early");
    return [
      set(when, polarity === "fail" ? {} : { on_pass: "stop" }),
      rename(when, "stop_early"),
      ...(steps.node ? [move(steps, block.child("decide_within").path)] : []),
    ];
  });
}
