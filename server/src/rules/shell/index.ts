import type { Rule } from "../rule.ts";
import { bashism } from "./bashism.ts";
import { commandCannotFail } from "./command-cannot-fail.ts";
import { commandLeavesSandbox } from "./command-leaves-sandbox.ts";
import { exitGuardInverted } from "./exit-guard-inverted.ts";
import { grepDollar } from "./grep-dollar.ts";
import { hookVariableUnset } from "./hook-variable-unset.ts";
import { negatedGrepNoFile } from "./negated-grep-no-file.ts";
import { pythonSyntax } from "./python-syntax.ts";
import { scriptMissing } from "./script-missing.ts";
import { shellSyntax } from "./shell-syntax.ts";
import { sleepPastTimeout } from "./sleep-past-timeout.ts";

export const SHELL_RULES: readonly Rule[] = [
  shellSyntax,
  pythonSyntax,
  bashism,
  scriptMissing,
  hookVariableUnset,
  commandCannotFail,
  exitGuardInverted,
  negatedGrepNoFile,
  grepDollar,
  commandLeavesSandbox,
  sleepPastTimeout,
];
