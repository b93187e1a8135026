import type { Rule } from "../rule.ts";
import { pathNotInContainer } from "./path-not-in-container.ts";

export const LAYER_RULES: readonly Rule[] = [pathNotInContainer];
