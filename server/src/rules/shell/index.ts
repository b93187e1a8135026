import type { Rule } from "../rule.ts";

export const SHELL_RULES: readonly Rule[] = [];
