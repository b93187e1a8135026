import type { Rule } from "../rule.ts";

export const LAYER_RULES: readonly Rule[] = [];
