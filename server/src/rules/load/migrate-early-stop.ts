import { groupBy } from "../../base/collections.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import { childKeys, toPlain } from "../../yaml/nodes.ts";
import { type Condition, choice, type Fix, move, type Operation, prune, remove, rename, set, unsafe } from "../fix.ts";
import type { RefusalInput } from "../scopes.ts";
import { holdsBareValue } from "./retire.ts";

// `stop_when` did nothing until `run_limits.stop_early: true` turned it on. A `stop_early` block is on by itself, and only
// `false` turns it off. So a task is migrated first, while the switch that it inherits still tells whether its stop was on.

const SWITCH = ["run_limits", "stop_early"];
const POLARITIES: readonly unknown[] = ["pass", "fail", "decided", "auto"];
const ARM = "Arm the criteria with stop_early blocks";
const KEEP_OFF = "Write stop_early blocks, and keep them turned off";

/** What becomes of the old keys of a task's criteria. */
interface Blocks {
  readonly operations: readonly Operation[];
  readonly armsAny: boolean;
  /** The keys that no block can take over. */
  readonly dropped: readonly Origin[];
}

/** For `stop_when` and `max_steps_to_decide`. */
export function migrateArming(_: RefusalInput, subject: Subject): Fix[] {
  const { operations: blocks, armsAny, dropped } = blocksOf(subject);
  if (blocks.length === 0 || subject.role !== "task") return [];
  const own = subject.task.view.at(SWITCH);
  const operations = own.value === true ? [...blocks, dropSwitch(own.origin, subject)] : blocks;
  const isLossless = dropped.every(holdsBareValue);
  if (!armsAny) return [{ title: "Remove the keys, which had no effect", safe: isLossless, operations }];
  if (own.isWritten && own.value !== null)
    return [{ title: ARM, safe: isLossless, operations, holdsIf: conditionToDrop(operations) }];
  const safe = isLossless && hasDeclaredRuns(subject);
  const switches = subject.plans.map(switchIn);
  if (!switches.includes(null)) return [{ title: ARM, safe, operations, holdsIf: noExperimentGives(null) }];
  const keepOff = [...blocks, set(own, false)];
  if (!switches.includes(true)) {
    return [
      { title: KEEP_OFF, safe, operations: keepOff, holdsIf: noExperimentGives(true) },
      choice(ARM, "the stop was off", ...operations),
    ];
  }
  // Among the variants of one experiment, `migrateSwitch` turns the stop off again where it was off.
  const runs = [...groupBy(subject.plans, ({ run }) => run.id).values()].map((plans) => plans.map(switchIn));
  if (runs.every((each) => each.includes(true) || !each.includes(null))) return [unsafe(ARM, ...operations)];
  const why = "the stop was on in only some runs. Set run_limits.stop_early: false in the others first";
  return [choice(ARM, why, ...operations), choice(KEEP_OFF, why, ...keepOff)];
}

/** For `run_limits.stop_early: true`. */
export function migrateSwitch(input: RefusalInput, subject: Subject): Fix[] {
  const { at } = input.refusal;
  if (blocksOf(subject).operations.length > 0) return at.layer === "task" ? migrateArming(input, subject) : [];
  const title = "Let the criteria's stop_early blocks arm the early stop";
  const siblings = subject.plans.filter(({ run }) => run.experiment.source === at.source);
  const unarmed = at.layer === "variant" ? siblings.filter((plan) => switchIn(plan) === null) : [];
  const operations = [dropSwitch(at, subject), ...unarmed.map(({ variant }) => set(variant.at(SWITCH), false))];
  if (at.layer === "task") return [{ title, safe: true, operations, holdsIf: conditionToDrop(operations) }];
  if (!hasDeclaredRuns(subject))
    return [choice(title, "no run says which tasks it arms. Declare it under runs in task-lint.yaml", ...operations)];
  return [{ title, safe: at.layer === "experiment-defaults", operations, holdsIf: { kind: "all-tasks-checked" } }];
}

function switchIn({ config }: Plan): unknown {
  return config.at(SWITCH).value;
}

function hasDeclaredRuns({ plans }: Subject): boolean {
  return plans.every(({ run }) => run.isDeclared);
}

function noExperimentGives(value: boolean | null): Condition {
  return { kind: "no-other-experiment-gives", path: SWITCH, value };
}

/** Removing a task's own `true` would let the `false` of an experiment through. */
function conditionToDrop(operations: readonly Operation[]): Condition | undefined {
  const removesSwitch = operations.some((each) => each.op === "remove" && each.path[0] === SWITCH[0]);
  return removesSwitch ? noExperimentGives(false) : undefined;
}

/** Null hides a lower layer's `false`, as `true` did. */
function dropSwitch(at: Origin, { plans }: Subject): Operation {
  const hidesFalse = plans.some((plan) => {
    const layers = plan.layersAt(SWITCH);
    const depth = layers.findIndex(({ origin }) => origin.node === at.node);
    return layers.some(({ value }, index) => index < depth && value === false);
  });
  return hidesFalse ? set(at, null) : prune(at);
}

function blocksOf(subject: Subject): Blocks {
  const criteria = subject.role === "task" ? subject.task.written.get("success_criteria").items() : [];
  const [operations, dropped]: [Operation[], Origin[]] = [[], []];
  for (const criterion of criteria.filter(({ children }) => children)) {
    const { origin } = criterion;
    const [when, steps] = [origin.child("stop_when"), origin.child("max_steps_to_decide")];
    const polarity = toPlain(when.node);
    const canArm = criterion.fieldOf("stop_early") && !childKeys(origin.node).includes("stop_early");
    if (!canArm || !POLARITIES.includes(polarity)) {
      dropped.push(...[when, steps].filter(({ node }) => node));
      continue;
    }
    operations.push(set(when, polarity === "fail" ? {} : { on_pass: "stop" }), rename(when, "stop_early"));
    if (steps.node) operations.push(move(steps, origin.child("stop_early").child("decide_within").path));
  }
  return { operations: [...operations, ...dropped.map(remove)], armsAny: operations.length > 0, dropped };
}
