import { UsageError } from "../../base/errors.ts";
import { didYouMean } from "../../base/words.ts";
import { explainRule, listRules } from "../../features/explain.ts";
import { RULE_IDS, ruleById } from "../../rules/registry.ts";
import type { Session } from "../session.ts";
import { print } from "../terminal.ts";

export function addExplainCommand({ program }: Session): void {
  program
    .command("explain")
    .description("say what a rule finds and why, or list all rules")
    .argument("[rule]", "a rule id")
    .action((id: string | undefined) => {
      const rule = id === undefined ? undefined : ruleById(id);
      if (id !== undefined && !rule)
        throw new UsageError(
          `There is no rule "${id}".${didYouMean(id, RULE_IDS) || " task-lint explain lists them."}`,
        );
      print(rule ? explainRule(rule) : listRules());
    });
}
