import type { Rule } from "../rule.ts";
import { alreadyPasses } from "./already-passes.ts";
import { hookScriptNotStaged } from "./hook-script-not-staged.ts";
import { importMissing } from "./import-missing.ts";
import { importNotInContainer } from "./import-not-in-container.ts";
import { pathNotInContainer } from "./path-not-in-container.ts";
import { skillUnavailable } from "./skill-unavailable.ts";

export const FILE_RULES: readonly Rule[] = [
  importMissing,
  pathNotInContainer,
  importNotInContainer,
  hookScriptNotStaged,
  skillUnavailable,
  alreadyPasses,
];
