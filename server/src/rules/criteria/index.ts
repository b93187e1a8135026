import type { Rule } from "../rule.ts";

export const CRITERION_RULES: readonly Rule[] = [];
