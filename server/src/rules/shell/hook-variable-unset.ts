import { uniqueBy } from "../../base/collections.ts";
import { behaves } from "../../framework/behaviours.ts";
import { CRITERION_VARIABLES } from "../../framework/commands.ts";
import { passesVariable, usesStockImage } from "../../framework/container.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import { cmdVariables, neededVariables, type VariableUse } from "../../syntax/shell-variables.ts";
import { type CommandInput, commandsOf } from "../inputs/commands.ts";
import { hostPathsOf } from "../inputs/host-paths.ts";
import { launchesOf, underExperiment } from "../inputs/launches.ts";
import { strayRowReferences } from "../inputs/row-references.ts";
import { type Context, defineRule } from "../rule.ts";

export const hookVariableUnset = defineRule({
  id: "hook-variable-unset",
  severity: "error",
  summary: "A variable is used where coder-eval does not set it.",
  docs: {
    why: "`pre_run` and `post_run` get the host's environment only: `$TASK_DIR` and `$REFERENCE_DIR` are empty there, and before 0.11.0 `$REFERENCE_DIR` is empty everywhere. `${row.x}` is replaced in the task's prompt and criteria, and nowhere else. In the stock docker image a variable that task-lint.yaml declares is unset unless it is passed through; that is a warning.\n\nThe rule is silent on `${X:-default}`, on a variable that the command sets or tests for, and on one that the host supplies: under `variables` in task-lint.yaml, or in `env_passthrough_extra`. In a task without a dataset, `${row.x}` is reported only in a hook.",
    bad: "pre_run: [{ command: cp $TASK_DIR/seed.json . }]",
    good: `
      sandbox: { template_sources: [{ type: template_dir, path: seed }] }
      # file: seed/seed.json`,
  },
  on: {
    command(input, context) {
      if (!input.text.includes("_DIR")) return;
      const unset = usesIn(input).filter(({ name }) => isUnset(name, input, context));
      for (const { name, span } of uniqueBy(unset, (use) => use.name)) {
        const message = input.criterion
          ? noReferenceFolder(context)
          : `Hooks do not get $${name}, so it is empty here. Stage the files with a template_dir, or name them through a variable that the host sets.`;
        context.report({ at: input.command, within: span, message });
      }
    },
    task(task, context) {
      checkRows(task, context);
      checkJudges(task, context);
    },
    experiment: checkRows,
    file(subject, context) {
      for (const plan of launchesOf(subject).filter(usesStockImage)) checkContainer(plan, context);
    },
  },
});

function usesIn({ text, script, parsed, runsInCmd }: CommandInput): VariableUse[] {
  const posix = script ? neededVariables(script) : [];
  return runsInCmd && !parsed ? cmdVariables(text).filter(({ name }) => !text.includes(`${name}=`)) : posix;
}

function isUnset(name: string, { criterion }: CommandInput, { subject, release }: Context<never>): boolean {
  if (!CRITERION_VARIABLES.includes(name) || subject.framework.environment.variables.has(name)) return false;
  if (criterion && (name === "TASK_DIR" || behaves(release, "reference-dir-variable"))) return false;
  return !launchesOf(subject).some((plan) => passesVariable(plan, name));
}

function noReferenceFolder({ release }: Context<never>): string {
  return `coder-eval ${release} does not set $REFERENCE_DIR yet. Name the reference through $TASK_DIR.`;
}

function checkJudges(subject: Subject, context: Context<never>): void {
  if (behaves(context.release, "reference-dir-variable")) return;
  for (const { at, variable, criterion } of hostPathsOf(subject))
    if (variable === "REFERENCE_DIR" && criterion?.children?.has("files"))
      context.report({ at, message: noReferenceFolder(context) });
}

function checkRows(subject: Subject, { report }: Context<never>): void {
  for (const { at, span, text, isInHook } of strayRowReferences(subject)) {
    const effect = isInHook ? "The shell gets it as written, and stops at it" : "Here it stays as written";
    report({ at, within: span, message: `${text} is replaced only in a task's own prompt and criteria. ${effect}.` });
  }
}

function checkContainer(plan: Plan, { subject, report }: Context<never>): void {
  const { variables } = subject.framework.environment;
  const lost = commandsOf(subject).flatMap((input) =>
    usesIn(input)
      .filter(
        ({ name }) =>
          variables.has(name) &&
          !(input.criterion && CRITERION_VARIABLES.includes(name)) &&
          !passesVariable(plan, name),
      )
      .map((use) => ({ ...use, at: input.command })),
  );
  for (const { name, span, at } of uniqueBy(lost, (use) => use.name)) {
    report({
      at,
      within: span,
      severity: "warning",
      message: `$${name} is empty in the container${underExperiment(plan)}, since nothing passes it on. Add it to sandbox.docker.env_passthrough_extra.`,
      related: [{ at: plan.config.get("sandbox").get("driver"), message: "docker is chosen here" }],
      assumes: [{ that: "no experiment helps" }],
    });
  }
}
