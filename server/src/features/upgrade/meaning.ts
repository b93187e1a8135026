import { groupBy, unique } from "../../base/collections.ts";
import type { KeyPath } from "../../base/key-path.ts";
import { countOf, listOf } from "../../base/words.ts";
import { behaves } from "../../framework/behaviours.ts";
import type { Framework } from "../../framework/framework.ts";
import { type Cell, isIgnored } from "../../framework/matrix/cells.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Origin } from "../../framework/origin.ts";
import { packagedDefault } from "../../framework/packaged-default.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Finding } from "../../lint/finding.ts";
import { byPlace, inHarnessOrder } from "../../lint/group.ts";
import { type Location, locate } from "../../project/location.ts";
import { isSkippedTask, type TaskSubject } from "../../project/subject.ts";

export const CHANGED_MEANING = "changed-meaning";

/** A value that loads in both releases, and does something else. */
export interface Shift {
  readonly at: Location;
  readonly harness?: string;
  /** What is different; it follows the names of the harnesses, if there are any. */
  readonly text: string;
  /** The opening sentence. */
  readonly subject: string;
  readonly isSkipped: boolean;
  /** The value is packaged and the task has no experiment, so it is the same cause in every such task. */
  readonly isInherited: boolean;
}

/** The settings that harnesses have come to treat differently. With `isPackagedFelt`, so has the packaged value. */
const WATCHED = [
  { feature: "max_turns", block: "run_limits", isPackagedFelt: true },
  { feature: "allowed_tools", block: "agent", isPackagedFelt: true },
  { feature: "disallowed_tools", block: "agent" },
  { feature: "system_prompt", block: "agent" },
  { feature: "permission_mode", block: "agent" },
] as const;

const CAP: KeyPath = ["run_limits", "max_turns"];

type UnplacedShift = Omit<Shift, "at" | "isSkipped" | "isInherited"> & { readonly at: Origin };

/** Whether the releases differ in anything that `shiftsOf` looks at. If not, the task need not be loaded. */
export function mayShift(old: Framework, current: Framework, harnesses: readonly string[]): boolean {
  const differsOn = (harness: string): boolean =>
    WATCHED.some(
      ({ feature }) =>
        behaviourOf(old.matrix.cell(feature, harness)) !== behaviourOf(current.matrix.cell(feature, harness)),
    );
  return capOf(old) !== capOf(current) || gatesOnZero(old) !== gatesOnZero(current) || harnesses.some(differsOn);
}

/** `after` is a task under the new release. It ran on `harnesses` under the old one. */
export function shiftsOf(old: Framework, harnesses: readonly string[], after: TaskSubject): Shift[] {
  const shifts = after.plans
    .filter(({ harness }) => harness === undefined || harnesses.includes(harness))
    .flatMap((plan) => [...packagedCap(old, plan, after), ...onHarness(old, plan, after)]);
  const isSkipped = isSkippedTask(after);
  return [...shifts, ...zeroWeights(old, after)].map((shift) => ({
    ...shift,
    at: locate(shift.at),
    isSkipped,
    isInherited: shift.at.source === after.source && !shift.at.node,
  }));
}

/** One finding for one place, however many tasks and harnesses it reaches. */
export function groupShifts(shifts: readonly Shift[]): Finding[] {
  const groups = groupBy(
    shifts,
    ({ at, subject, isInherited }) => `${isInherited ? "" : at.file} ${at.key} ${subject}`,
  );
  const harnessesOf = (some: readonly Shift[]): string[] =>
    inHarnessOrder(some.flatMap(({ harness }) => harness ?? []));
  const findings = [...groups.values()].map((group): Finding => {
    const sentences = [...groupBy(group, ({ text }) => text)].map(([text, alike]) =>
      alike[0].harness ? `On ${listOf(harnessesOf(alike))}: ${text}` : text,
    );
    const others = new Set(group.map(({ at }) => at.file)).size - 1;
    if (others > 0) sentences.push(`The same holds for ${countOf(others, "other task")}.`);
    return {
      rule: CHANGED_MEANING,
      severity: group.every(({ isSkipped }) => isSkipped) ? "info" : "warning",
      message: [group[0].subject, ...unique(sentences)].join(" "),
      ...group[0].at,
      harnesses: harnessesOf(group),
      related: [],
      fixes: [],
      tasks: [],
    };
  });
  return findings.sort(byPlace);
}

/** What a cell says that a harness does, without its wording. */
export function behaviourOf(cell: Cell<{ unit: string; stops: string; builtIn: string }>): string {
  const state = isIgnored(cell) ? "ignored" : cell.state === "partial" ? "honored" : cell.state;
  return [state, cell.unit, cell.stops, cell.builtIn].join(" ");
}

function onHarness(old: Framework, plan: Plan, after: TaskSubject): UnplacedShift[] {
  const { harness, config } = plan;
  const { matrix, release } = after.framework;
  return WATCHED.flatMap((watched): UnplacedShift[] => {
    const { feature, block } = watched;
    const setting = config.at([block, feature]);
    const isFelt = setting.isAuthored || "isPackagedFelt" in watched;
    if (!harness || !isFelt || asksForNothing(setting)) return [];
    const [from, to] = [old.matrix.cell(feature, harness), matrix.cell(feature, harness)];
    if (behaviourOf(from) === behaviourOf(to)) return [];
    const subject = `${setting.isAuthored ? "" : "The packaged "}${feature}${shown(setting)} changes its meaning.`;
    const text = `in ${old.release}, ${clause(from.note)}; in ${release}, ${clause(to.note)}.`;
    return [
      { at: setting.isAuthored ? setting.origin : placeFor([block, feature], plan, after), harness, subject, text },
    ];
  });
}

function packagedCap(old: Framework, plan: Plan, after: TaskSubject): UnplacedShift[] {
  const [from, to] = [capOf(old), plan.config.at(CAP)];
  if (to.origin.layer !== "default" || from === to.value || !runsAgent(plan.harness)) return [];
  return [
    {
      at: placeFor(CAP, plan, after),
      subject: `No layer sets max_turns, and the packaged cap goes from ${from} to ${to.value}.`,
      text: `To keep the cap of ${old.release}, set run_limits.max_turns: ${from}.`,
    },
  ];
}

function capOf(framework: Framework): unknown {
  return packagedDefault(framework).view.at(["defaults", ...CAP]).value;
}

function gatesOnZero({ release }: Framework): boolean {
  return behaves(release, "zero-weight-gates");
}

function zeroWeights(old: Framework, { framework, task }: TaskSubject): UnplacedShift[] {
  const gates = gatesOnZero(framework);
  if (gates === gatesOnZero(old)) return [];
  const text = `In ${framework.release} a criterion that fails ${gates ? "fails the task all the same" : "no longer fails the task"}.`;
  return task.view
    .get("success_criteria")
    .items()
    .map((criterion) => criterion.child("weight"))
    .filter(({ value }) => value === 0)
    .map(({ origin }) => ({ at: origin, subject: "weight: 0 changes its meaning.", text }));
}

function asksForNothing({ value }: Setting): boolean {
  return !value || (Array.isArray(value) && value.length === 0) || value === "bypassPermissions";
}

/** Where the author would override a packaged value: once in the experiment, if there is one. */
function placeFor(path: KeyPath, { run }: Plan, { source }: TaskSubject): Origin {
  const experiment = run.experiment.source;
  const start = experiment.kind === "experiment" ? experiment.root.child("defaults") : source.root;
  return path.reduce((origin: Origin, key) => origin.child(key), start);
}

function shown({ value, isAuthored }: Setting): string {
  return isAuthored ? "" : ` (${Array.isArray(value) ? value.join(", ") : value})`;
}

function clause(note: string): string {
  return note.charAt(0).toLowerCase() + note.slice(1).replace(/\.$/, "").replaceAll(";", ",");
}
