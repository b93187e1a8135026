import { memoized, uniqueBy } from "../../base/collections.ts";
import { type Command, commandsOfPlan, writtenCommands } from "../../framework/commands.ts";
import { passesVariable, usesStockImage } from "../../framework/container.ts";
import type { Experiment } from "../../framework/fields/experiment.ts";
import { PlanLayout } from "../../framework/layout.ts";
import type { Loaded } from "../../framework/load.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { commandsOf } from "./commands.ts";
import { launchesOf } from "./launches.ts";

/** One for each run and variant of a file. */
export const layoutsOf = perFile((subject: Subject): PlanLayout[] =>
  launchesOf(subject).map(
    (plan) => new PlanLayout(plan, subject.role === "task" ? subject.source.path : undefined, subject.framework),
  ),
);

/** Runs mostly differ in what does not bear on files. These are the layouts that show the file's own commands something else. */
export const distinctLayoutsOf = perFile((subject: Subject): PlanLayout[] =>
  uniqueBy(layoutsOf(subject), ({ plan, isContainer, framework }) => {
    const sandbox = plan.config.get("sandbox");
    const [docker, plugins] = [sandbox.get("docker"), plan.config.get("agent").get("plugins")];
    const passed = [...framework.environment.variables.keys(), "PYTHONPATH"].filter((name) =>
      passesVariable(plan, name),
    );
    const ofContainer = isContainer && [
      ...[plugins, docker.get("extra_mounts"), docker.get("working_dir")].map(({ value }) => value),
      [passed, usesStockImage(plan), plan.run.cwd],
    ];
    return JSON.stringify([sandbox.get("template_sources").value, ofContainer]);
  }),
);

/** The hooks that a task gets from its experiment, and that may name a file or start Python. */
export function sharedHooksOf({ plan }: PlanLayout, { source }: Subject): Command[] {
  const { experiment } = plan.run;
  if (experiment.source.path === source.path || !hasHookOnFiles(experiment)) return [];
  return commandsOfPlan(plan, []).filter((hook) => hook.command.origin.source !== source && mayUseFiles(hook.text));
}

const hasHookOnFiles = memoized(({ view }: Loaded<Experiment>) =>
  writtenCommands(view.get("defaults")).some(({ command }) => mayUseFiles(command.value ?? "")),
);

function mayUseFiles(text: string): boolean {
  return /[$%]|py/.test(text);
}

/** Each command that runs in a file's plans, once with each layout that may make a difference to it. */
export const commandsInLayouts = perFile((subject: Subject): { command: Command; layout: PlanLayout }[] => {
  const own = commandsOf(subject).filter(({ text }) => mayUseFiles(text));
  return [
    ...(own.length > 0 ? distinctLayoutsOf(subject) : []).flatMap((layout) =>
      own.map((command) => ({ command, layout })),
    ),
    ...layoutsOf(subject).flatMap((layout) => sharedHooksOf(layout, subject).map((command) => ({ command, layout }))),
  ];
});
