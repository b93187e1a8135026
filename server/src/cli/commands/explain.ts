import { UsageError } from "../../base/errors.ts";
import { didYouMean, quoted } from "../../base/words.ts";
import { explainTopic, listTopics, topicNames } from "../../features/explain/topics.ts";
import { explainChangedMeaning, explainPolicy, explainRule, listRules } from "../../features/explain.ts";
import { pinHere } from "../../features/pin-here.ts";
import { CHANGED_MEANING } from "../../features/upgrade/meaning.ts";
import { openWorkspace } from "../../lint/lint.ts";
import { disk, hereWith } from "../../node/disk.ts";
import { projectAt } from "../../project/governing.ts";
import { frameworkFor } from "../../project/shared-layers.ts";
import { RULE_IDS, ruleById } from "../../rules/registry.ts";
import { flagsOf, type Session, type SharedOptions, withSharedOptions } from "../session.ts";
import { inert, print } from "../terminal.ts";

export function addExplainCommand({ program }: Session): void {
  withSharedOptions(program.command("explain"))
    .description("say what a rule, a key, a criterion type or a harness is, or list them")
    .argument("[topic]", "a rule, a policy, a key path such as run_limits.max_turns, a criterion type or a harness")
    .action((topic: string | undefined, options: SharedOptions) =>
      print(explain(topic, options).replace(/[^\n]+/g, inert)),
    );
}

function explain(topic: string | undefined, options: SharedOptions): string {
  // Before the config is read, so that a fault in it does not hide the docs.
  const rule = topic === undefined ? undefined : ruleById(topic);
  if (rule) return explainRule(rule);
  if (topic === CHANGED_MEANING) return explainChangedMeaning();
  const workspace = openWorkspace(disk, hereWith(flagsOf(options)));
  const { policies, configFile } = projectAt(workspace, workspace.options.cwd);
  const policy = policies.find(({ id }) => id === topic);
  if (policy) return explainPolicy(policy);
  const framework = frameworkFor(workspace, configFile, pinHere(workspace));
  if (topic === undefined) return `${listRules(policies)}\n${listTopics(framework)}`;
  const text = explainTopic(topic, framework);
  if (text) return text;
  const hint = didYouMean(topic, [
    ...RULE_IDS,
    CHANGED_MEANING,
    ...policies.map(({ id }) => id),
    ...topicNames(framework),
  ]);
  const cure = framework.hasUnknownFields ? " If your release has it, run task-lint learn." : "";
  throw new UsageError(
    `There is no rule, key, criterion type or harness ${quoted(topic)}.${hint || " task-lint explain lists them."}${cure}`,
  );
}
