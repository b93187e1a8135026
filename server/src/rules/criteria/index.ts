import type { Rule } from "../rule.ts";
import { aliasCountIgnored } from "./alias-count-ignored.ts";
import { contradiction } from "./contradiction.ts";
import { countCannotFail } from "./count-cannot-fail.ts";
import { defaultThresholdSlack } from "./default-threshold-slack.ts";
import { duplicateCriterion } from "./duplicate-criterion.ts";
import { excludeSwallows } from "./exclude-swallows.ts";
import { existsMisused } from "./exists-misused.ts";
import { expectedType } from "./expected-type.ts";
import { includesIrrelevant } from "./includes-irrelevant.ts";
import { jmespathFieldAsLiteral } from "./jmespath-field-as-literal.ts";
import { jmespathInvalid } from "./jmespath-invalid.ts";
import { judgeBlind } from "./judge-blind.ts";
import { judgeLastTurn } from "./judge-last-turn.ts";
import { labelNotAllowed } from "./label-not-allowed.ts";
import { noGate } from "./no-gate.ts";
import { notEqualsMissingKey } from "./not-equals-missing-key.ts";
import { patternExample } from "./pattern-example.ts";
import { patternVsJson } from "./pattern-vs-json.ts";
import { referenceMisused } from "./reference-misused.ts";
import { regexAlwaysMatches } from "./regex-always-matches.ts";
import { regexDoubleEscape } from "./regex-double-escape.ts";
import { regexExponential } from "./regex-exponential.ts";
import { regexInvalid } from "./regex-invalid.ts";
import { regexPosixClass } from "./regex-posix-class.ts";
import { regexYamlDamage } from "./regex-yaml-damage.ts";
import { skillNameShape } from "./skill-name-shape.ts";
import { stopSkipsCriteria } from "./stop-skips-criteria.ts";
import { suiteMetricUnknown } from "./suite-metric-unknown.ts";
import { weightZeroGates } from "./weight-zero-gates.ts";

export const CRITERION_RULES: readonly Rule[] = [
  countCannotFail,
  aliasCountIgnored,
  excludeSwallows,
  contradiction,
  duplicateCriterion,
  defaultThresholdSlack,
  includesIrrelevant,
  noGate,
  weightZeroGates,
  stopSkipsCriteria,
  regexInvalid,
  regexYamlDamage,
  regexDoubleEscape,
  regexPosixClass,
  regexAlwaysMatches,
  regexExponential,
  patternExample,
  patternVsJson,
  jmespathInvalid,
  jmespathFieldAsLiteral,
  existsMisused,
  notEqualsMissingKey,
  expectedType,
  skillNameShape,
  labelNotAllowed,
  suiteMetricUnknown,
  judgeBlind,
  judgeLastTurn,
  referenceMisused,
];
