import type { Rule } from "../rule.ts";
import { answerStaged } from "./answer-staged.ts";
import { cliUnmatchable } from "./cli-unmatchable.ts";
import { criterionTimeout } from "./criterion-timeout.ts";
import { expectedTurnsOverCap } from "./expected-turns-over-cap.ts";
import { pathUnusable } from "./path-unusable.ts";
import { schemaNotInSandbox } from "./schema-not-in-sandbox.ts";
import { settingHasNoEffect } from "./setting-has-no-effect.ts";
import { skillToolDropped } from "./skill-tool-dropped.ts";
import { taskInNoRun } from "./task-in-no-run.ts";
import { taskLeavesExperiment } from "./task-leaves-experiment.ts";
import { unreachableTurnTimeout } from "./unreachable-turn-timeout.ts";
import { variantEqualsBaseline } from "./variant-equals-baseline.ts";
import { variantOverridesTask } from "./variant-overrides-task.ts";

export const LAYER_RULES: readonly Rule[] = [
  unreachableTurnTimeout,
  expectedTurnsOverCap,
  skillToolDropped,
  variantEqualsBaseline,
  variantOverridesTask,
  taskLeavesExperiment,
  taskInNoRun,
  settingHasNoEffect,
  answerStaged,
  schemaNotInSandbox,
  pathUnusable,
  cliUnmatchable,
  criterionTimeout,
];
