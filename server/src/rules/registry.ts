import { CRITERION_RULES } from "./criteria/index.ts";
import { FILE_RULES } from "./files/index.ts";
import { LAYER_RULES } from "./layers/index.ts";
import { LOAD_RULES } from "./load/index.ts";
import { PARITY_RULES } from "./parity/index.ts";
import { policyUnknownName } from "./policy/policy-unknown-name.ts";
import type { Rule } from "./rule.ts";
import { SHELL_RULES } from "./shell/index.ts";

/** In the order in which docs and reports list them. */
export const RULE_GROUPS: Readonly<Record<string, readonly Rule[]>> = {
  Parity: PARITY_RULES,
  Load: [...LOAD_RULES, policyUnknownName],
  Layers: LAYER_RULES,
  Criteria: CRITERION_RULES,
  Commands: SHELL_RULES,
  Files: FILE_RULES,
};

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);

const BY_ID = new Map(RULES.map((rule) => [rule.id, rule]));

export function ruleById(id: string): Rule | undefined {
  return BY_ID.get(id);
}

/** Whether `--type` can make a rule speak that is silent without it. */
export function dependsOnHarness(id: string): boolean {
  return PARITY_RULES.some((rule) => rule.id === id) || ruleById(id)?.dependsOnHarness === true;
}
