import { UsageError } from "../../base/errors.ts";
import { didYouMean, quoted } from "../../base/words.ts";
import { explainChangedMeaning, explainPolicy, explainRule, listRules } from "../../features/explain.ts";
import { CHANGED_MEANING } from "../../features/upgrade/meaning.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { projectAt } from "../../project/governing.ts";
import { RULE_IDS, ruleById } from "../../rules/registry.ts";
import { flagsOf, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { inert, print } from "../terminal.ts";

export function addExplainCommand({ program }: Session): void {
  withSharedOptions(program.command("explain"))
    .description("say what a rule finds and why, or list all rules")
    .argument("[rule]", "the id of a rule or of a policy")
    .action((id: string | undefined, options: SharedOptions) => print(explain(id, options).replace(/[^\n]+/g, inert)));
}

function explain(id: string | undefined, options: SharedOptions): string {
  // Before the config is read, so that a fault in it does not hide the docs.
  const rule = id === undefined ? undefined : ruleById(id);
  if (rule) return explainRule(rule);
  if (id === CHANGED_MEANING) return explainChangedMeaning();
  const workspace = openWorkspace(disk, hereWith(flagsOf(options)));
  const policies = projectAt(workspace, workspace.options.cwd).policies;
  if (id === undefined) return listRules(policies);
  const policy = policies.find((each) => each.id === id);
  if (policy) return explainPolicy(policy);
  const hint = didYouMean(id, [...RULE_IDS, CHANGED_MEANING, ...policies.map((each) => each.id)]);
  throw new UsageError(`There is no rule ${quoted(id)}.${hint || " task-lint explain lists them."}`);
}
