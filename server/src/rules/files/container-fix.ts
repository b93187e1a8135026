// The one fix for all the paths and imports that a file loses in its containers.

import { isWithin } from "../../base/absolute-path.ts";
import { groupBy, unique, uniqueBy } from "../../base/collections.ts";
import type { Command, HostPath } from "../../framework/commands.ts";
import type { PlanLayout } from "../../framework/layout.ts";
import { needsOf } from "../../framework/needs.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Setting } from "../../framework/setting.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { comesFromRow } from "../criteria/rows.ts";
import { type Fix, insert, type Operation, set } from "../fix.ts";
import { commandsOf } from "../inputs/commands.ts";
import { hostPathsOf } from "../inputs/host-paths.ts";
import { layoutsOf, sharedHooksOf } from "../inputs/layouts.ts";
import { failedImportsOf, lostPathsOf } from "../inputs/losses.ts";
import { type Mend, type Mount, mendCommand } from "./mend-command.ts";

const MOUNTS = ["sandbox", "docker", "extra_mounts"];

/** For a finding at this command. There is none unless it mends each command that is written in the same file. */
export function containerFixes(subject: Subject, at: Setting): Fix[] {
  return at.origin.source === subject.source ? ownFixes(subject) : sharedFixes(subject);
}

/** The mounts of a fix are held against the suite's tasks and references. Advice to mount, without a fix, is not. */
export function withCaution(advice: string, fixes: readonly Fix[]): string {
  return fixes.length > 0 ? advice : `${advice}, but never a task file or a reference`;
}

/** Judges only expand $TASK_DIR and $REFERENCE_DIR, so no mount helps them. */
export function isForJudge({ criterion }: HostPath): boolean {
  return criterion?.children?.has("files") ?? false;
}

/** Where a container does not even get the variable that a path starts at, the task fails with or without mounts. */
function containersOf(subject: Subject): PlanLayout[] {
  const paths = hostPathsOf(subject).filter(({ use }) => use === "read");
  return layoutsOf(subject).filter(
    (layout) => layout.isContainer && !paths.some(({ variable, phase }) => layout.variable(variable, phase) === null),
  );
}

/** A task's list of mounts replaces its experiment's, so it has to repeat that, and all its runs have to agree on it. */
const ownFixes = perFile((subject: Subject): Fix[] => {
  const layouts = containersOf(subject);
  const lists = layouts.map(mountsIn);
  const inherited = lists[0]?.value;
  const isAgreed = lists.every(({ value }) => JSON.stringify(value) === JSON.stringify(inherited));
  const startsOwnList =
    subject.role === "task" &&
    isAgreed &&
    !lists.some((list) => list.isAuthored && list.origin.source === subject.source);
  if (!inherited || lostPathsOf(subject).some(({ path }) => isForJudge(path))) return [];
  const plan = mendAll(subject, layouts, (layout) => [
    ...commandsOf(subject),
    ...(startsOwnList ? sharedHooksOf(layout, subject) : []),
  ]);
  if (!plan) return [];
  if (!startsOwnList) return [fixOf(plan, insertions(plan, subject), !isAgreed)];
  const specs = unique([...plan.mounts.values()].flatMap((mounts) => mounts.map(({ spec }) => spec)));
  return [fixOf(plan, specs.length > 0 ? [set(placeIn(subject.source.root), [...inherited, ...specs])] : [], false)];
});

const sharedFixes = perFile((subject: Subject): Fix[] => {
  const plan = mendAll(subject, containersOf(subject), (layout) => sharedHooksOf(layout, subject));
  return plan ? [fixOf(plan, insertions(plan, subject), true)] : [];
});

interface Mends {
  readonly edits: readonly Operation[];
  readonly mounts: ReadonlyMap<PlanLayout, readonly Mount[]>;
}

function mendAll(
  subject: Subject,
  layouts: readonly PlanLayout[],
  commandsIn: (layout: PlanLayout) => Command[],
): Mends | undefined {
  const broken = new Set([
    ...lostPathsOf(subject).map(({ path }) => path.at.origin.node),
    ...failedImportsOf(subject).flatMap(({ command, fault }) =>
      fault === "lost" ? [command.command.origin.node] : [],
    ),
  ]);
  const mends: { command: Command; layout: PlanLayout; mend: Mend }[] = [];
  for (const layout of layouts) {
    for (const command of commandsIn(layout)) {
      // A command that loses only what it may not need is mended along with the others, where that can be done.
      const isBroken = broken.has(command.command.origin.node);
      if (!isBroken && needsOf(command, layout.onHost).length === 0) continue;
      const mend = mendCommand(command, layout);
      if (mend && (mend.text === command.text || !comesFromRow(command.command))) mends.push({ command, layout, mend });
      else if (isBroken) return undefined;
    }
  }
  const edits: Operation[] = [];
  for (const [{ command, mend }, ...others] of groupBy(mends, (each) => each.command.command).values()) {
    if (others.some((other) => other.mend.text !== mend.text)) return undefined;
    if (mend.text !== command.text) edits.push(set(command.command, mend.text));
  }
  const byLayout = [...groupBy(mends, ({ layout }) => layout)];
  return {
    edits,
    mounts: new Map(byLayout.map(([layout, own]) => [layout, outermost(own.flatMap(({ mend }) => mend.mounts))])),
  };
}

function outermost(mounts: readonly Mount[]): Mount[] {
  const distinct = uniqueBy(mounts, ({ source }) => source);
  return distinct.filter((mount) => !distinct.some((other) => other !== mount && isWithin(other.source, mount.source)));
}

/** Adds to the list that each run has: the task's own, or else that of its experiment. */
function insertions({ mounts }: Mends, { source }: Subject): Operation[] {
  const operations = [...mounts].flatMap(([layout, own]) => {
    const [list, experiment] = [mountsIn(layout), layout.plan.run.experiment.source];
    const holder = experiment.kind === "experiment" ? experiment.root.child("defaults") : source.root;
    return own.map(({ spec }) => insert(list.isAuthored ? list : placeIn(holder), "end", spec));
  });
  return uniqueBy(operations, (operation) => JSON.stringify(operation));
}

function fixOf({ edits, mounts }: Mends, mounting: readonly Operation[], isShared: boolean): Fix {
  const sources = unique([...mounts.values()].flatMap((own) => own.map(({ source }) => source)));
  const ownTitle =
    sources.length > 0 ? "Mount just what the task needs, read-only" : "Name the task's own files through $TASK_DIR";
  return {
    title: isShared ? "Mount just what is needed in the experiment, read-only" : ownTitle,
    safe: false,
    operations: [...edits, ...mounting],
    holdsIf: sources.length > 0 ? { kind: "mounts-show-no-answer", sources } : undefined,
    isJoined: isShared,
  };
}

function mountsIn({ plan }: PlanLayout): Setting<string[]> {
  return plan.config.get("sandbox").get("docker").get("extra_mounts");
}

function placeIn(holder: Origin): Origin {
  return MOUNTS.reduce((origin: Origin, key) => origin.child(key), holder);
}
