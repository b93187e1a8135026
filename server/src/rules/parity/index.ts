import type { Rule } from "../rule.ts";
import { allowListNotEnforced } from "./allow-list-not-enforced.ts";
import { budgetCheckedLate } from "./budget-checked-late.ts";
import { failureNotRecorded } from "./failure-not-recorded.ts";
import { foreignModel } from "./foreign-model.ts";
import { harnessNotInImage } from "./harness-not-in-image.ts";
import { harnessPinned } from "./harness-pinned.ts";
import { harnessRejectsField } from "./harness-rejects-field.ts";
import { instructionsNotRead } from "./instructions-not-read.ts";
import { maxTurnsFalseCap } from "./max-turns-false-cap.ts";
import { maxTurnsIgnored } from "./max-turns-ignored.ts";
import { maxTurnsUnit } from "./max-turns-unit.ts";
import { patternDependsOnHarness } from "./pattern-depends-on-harness.ts";
import { permissionModeIgnored } from "./permission-mode-ignored.ts";
import { pluginHooksDropped } from "./plugin-hooks-dropped.ts";
import { pluginNotLoaded } from "./plugin-not-loaded.ts";
import { simulatorModelUnpinned } from "./simulator-model-unpinned.ts";
import { systemPromptDropped } from "./system-prompt-dropped.ts";
import { systemPromptReplaces } from "./system-prompt-replaces.ts";
import { toolNeverReported } from "./tool-never-reported.ts";
import { toolPolicyIgnored } from "./tool-policy-ignored.ts";
import { turnsAvoidedOverclaimed } from "./turns-avoided-overclaimed.ts";
import { variantTypeOverridden } from "./variant-type-overridden.ts";

export const PARITY_RULES: readonly Rule[] = [
  systemPromptDropped,
  systemPromptReplaces,
  toolPolicyIgnored,
  allowListNotEnforced,
  permissionModeIgnored,
  maxTurnsIgnored,
  maxTurnsUnit,
  maxTurnsFalseCap,
  harnessRejectsField,
  variantTypeOverridden,
  foreignModel,
  toolNeverReported,
  patternDependsOnHarness,
  failureNotRecorded,
  pluginNotLoaded,
  pluginHooksDropped,
  instructionsNotRead,
  simulatorModelUnpinned,
  budgetCheckedLate,
  turnsAvoidedOverclaimed,
  harnessNotInImage,
  harnessPinned,
];
