import { splitWords } from "../../base/python.ts";
import { didYouMean, listOf, quoted } from "../../base/words.ts";
import { writtenCommands } from "../../framework/commands.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import { RECORDER_LOG } from "../../framework/fields/record-cli.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { rewrite } from "../criteria/rows.ts";
import { rename, unsafe } from "../fix.ts";
import { launchesOf, mayLackAKey, underExperiment } from "../inputs/launches.ts";
import { type Context, defineRule } from "../rule.ts";

type CliCalled = Setting<CriterionOf<"cli_called">>;

export const cliUnmatchable = defineRule({
  id: "cli-unmatchable",
  severity: "error",
  summary: "No recorded call can ever match a cli_called criterion.",
  docs: {
    why: "The criterion reads the log that `sandbox.record_cli` writes, and scores 0 without one, as a guard too. The log holds only the recorded programs. A verb starts after the program's name, and flags go by their names without dashes. The rule says nothing of what a `log` of your own holds, or of a default log that your own mocks may write.",
    bad: `
      sandbox: { record_cli: [{ tool: gh }] }
      success_criteria: [{ type: cli_called, description: It opens a PR., tool: gh, verb: gh pr create }]`,
    good: `
      sandbox: { record_cli: [{ tool: gh }] }
      success_criteria: [{ type: cli_called, description: It opens a PR., tool: gh, verb: pr create }]`,
    fix: "Drops the dashes, or the program's name. Unsafe, since calls then start to match.",
    releases: "0.9.5 and later",
  },
  on: {
    criterion({ criterion: written, task }, context) {
      const criterion = written.as("cli_called");
      if (!criterion) return;
      checkFlags(criterion, context);
      if (criterion.get("log").value !== RECORDER_LOG) return;
      for (const plan of launchesOf(task)) checkAgainstRecorders(criterion, plan, context);
    },
  },
});

function outcomeOf(criterion: CliCalled): string {
  return criterion.get("min_count").value === 0 ? "this guard cannot fail" : "this check cannot pass";
}

function checkFlags(criterion: CliCalled, { report }: Context<never>): void {
  const flags = criterion.get("flags");
  const taken = [...(flags.children?.keys() ?? []), ...(criterion.get("ignore_flags").value ?? [])];
  for (const [key, predicate] of flags.entries()) {
    const aliases = predicate.get("aliases");
    for (const [name = "", at] of [
      [key, predicate] as const,
      ...aliases.items().map((alias) => [alias.value, alias] as const),
    ]) {
      const bare = name.replace(/^-+/, "");
      if (bare === name || bare === "") continue;
      const isKey = at === predicate;
      const effect =
        aliases.items().length > 0
          ? ""
          : predicate.get("absent").value
            ? ", so it always counts as absent"
            : `, so ${outcomeOf(criterion)}`;
      const canFix = !taken.includes(bare) && !aliases.value?.includes(bare);
      const title = `Change to ${bare}`;
      taken.push(bare);
      report({
        at,
        span: isKey ? at.origin.keySpan : undefined,
        message: `Flags are recorded without their dashes: ${quoted(name)} never matches${effect}. Write ${bare}.`,
        fixes: !canFix ? [] : isKey ? [unsafe(title, rename(at, bare))] : rewrite(title, at, bare),
      });
    }
  }
}

function checkAgainstRecorders(criterion: CliCalled, plan: Plan, context: Context<never>): void {
  const sandbox = plan.config.get("sandbox");
  const recorders = sandbox.get("record_cli");
  const recorded = recorders.items().map((entry) => entry.get("tool").value);
  if (recorded.includes(undefined) || recorders.content === "invalid" || mayWriteOwnLog(plan)) return;
  const tool = criterion.get("tool");
  if (recorded.length === 0) {
    if (mayLackAKey(context.subject)) return;
    // One missing list is one fault, however many criteria read the log.
    const [first] = plan.config
      .get("success_criteria")
      .items()
      .filter((each) => each.as("cli_called")?.get("log").value === RECORDER_LOG);
    context.report({
      at: (first ?? criterion).child("type"),
      message: `Nothing records calls${underExperiment(plan)}, so there is no log and every cli_called criterion scores 0. List the program under sandbox.record_cli.`,
      assumes: [{ that: "no experiment helps" }],
    });
  } else if (tool.value && !recorded.includes(tool.value)) {
    const names = recorded.map(String);
    context.report({
      at: tool,
      message: `The log holds only calls of ${listOf(names)}, so ${outcomeOf(criterion)}. Add ${quoted(tool.value)} to sandbox.record_cli.${didYouMean(tool.value, names)}`,
      related: [{ at: recorders, message: "the recorded programs" }],
    });
  } else checkVerbs(criterion, tool.value ?? (recorded.length === 1 ? recorded[0] : undefined), context);
}

function mayWriteOwnLog({ config }: Plan): boolean {
  const hasMocks = config.get("sandbox").get("mock_path_dirs").items().length > 0;
  return hasMocks || writtenCommands(config).some(({ command }) => command.value?.includes("cli_mocks"));
}

function checkVerbs(criterion: CliCalled, program: string | undefined, { report }: Context<never>): void {
  const others = criterion.get("verb_any_of").items();
  for (const verb of [criterion.get("verb"), ...others]) {
    const [first, ...rest] = splitWords(verb.value ?? "");
    if (!first || first !== program) continue;
    const effect = others.length > 1 ? "this one never matches" : outcomeOf(criterion);
    report({
      at: verb,
      message: `A verb starts after the program's name, so ${effect}. Leave out ${first}.`,
      fixes: rest.length > 0 ? rewrite(`Drop ${first} from the verb`, verb, rest.join(" ")) : [],
    });
  }
}
