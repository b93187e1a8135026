import type { Rule } from "../rule.ts";
import { duplicateKey } from "./duplicate-key.ts";
import { duplicateTaskId } from "./duplicate-task-id.ts";
import { globMatchesNothing } from "./glob-matches-nothing.ts";
import { invalidCombination } from "./invalid-combination.ts";
import { invalidDataset } from "./invalid-dataset.ts";
import { invalidIgnore } from "./invalid-ignore.ts";
import { invalidValue } from "./invalid-value.ts";
import { misplacedKey } from "./misplaced-key.ts";
import { missingKey } from "./missing-key.ts";
import { missingPath } from "./missing-path.ts";
import { removedKey } from "./removed-key.ts";
import { setupFails } from "./setup-fails.ts";
import { staleReleaseFile } from "./stale-release-file.ts";
import { unknownHarness } from "./unknown-harness.ts";
import { unknownKey } from "./unknown-key.ts";
import { unusedIgnore } from "./unused-ignore.ts";
import { yamlSyntax } from "./yaml-syntax.ts";

export const LOAD_RULES: readonly Rule[] = [
  yamlSyntax,
  duplicateKey,
  unknownKey,
  misplacedKey,
  removedKey,
  missingKey,
  invalidValue,
  invalidCombination,
  missingPath,
  invalidDataset,
  duplicateTaskId,
  setupFails,
  unknownHarness,
  staleReleaseFile,
  invalidIgnore,
  unusedIgnore,
  globMatchesNothing,
];
