import { strip } from "../../base/python.ts";
import type { Checker } from "../schema/checker.ts";
import { anything, defaulted, dictionary, list, model, optional, required, union } from "../schema/describe.ts";
import { boolean, float, oneOf, text, textWhere } from "../schema/scalars.ts";
import type { Infer } from "../schema/shapes.ts";
import type { Setting } from "../setting.ts";
import { checkMatch, matchesAnyCall, matchFields } from "./cli-match.ts";
import { anyInteger, atLeastOne, count, fraction, leavesFolder, regexFlags, texts } from "./common.ts";
import { anyCriterion, criterionType } from "./criterion-base.ts";
import { agentJudge, llmJudge, systemOneJudge } from "./judges.ts";
import { RECORDER_LOG } from "./record-cli.ts";

const path = required(
  text,
  "A path in the sandbox, without variables. From 0.9.6 it may be a glob that matches one file.",
  { role: "sandbox-path" },
);
const INCLUDES_DOC = "Texts that the file has to hold, case included.";
const EXCLUDES_DOC = "Texts that the file may not hold. A missing file still scores 0.";

const filePattern = {
  pattern: required(
    text,
    "A Python regex, searched in the whole file. Without flag 8, `^` and `$` mean the ends of the file.",
    { role: "regex" },
  ),
  must_match: defaulted(boolean, true, "With `false`, the pattern may not be found."),
  flags: regexFlags,
};

const counts = {
  min_count: defaulted(count, 1, "The fewest calls that have to match. Commands chained in one call count once."),
  max_count: optional(count, "The most calls that may match. With `min_count: 0`, 0 forbids the call."),
};

function checkCounts(criterion: Setting<{ min_count: number; max_count: number | null }>, checker: Checker): void {
  const [min, max] = [criterion.get("min_count"), criterion.get("max_count")];
  if (typeof max.value !== "number" || min.value === undefined || max.value >= min.value) return;
  const advice = min.isWritten ? "" : " (its default). Set min_count: 0 to forbid the call";
  checker.conflict(max, `max_count is ${max.value}, below min_count of ${min.value}${advice}.`, min);
}

const stopPolicy = model("stop_early", {
  on_pass: defaulted(
    oneOf("stop", "continue"),
    "continue",
    "Whether a pass ends the run too. A certain failure always does.",
  ),
  decide_within: optional(atLeastOne, "Fails the criterion if it is undecided after this many tool calls."),
});

/** Fields of the types that can be decided while the agent still works. */
const live = {
  max_steps_to_decide: optional(atLeastOne, "Fails the criterion if it is undecided after this many tool calls.", {
    since: "0.9.3",
    until: "0.9.4",
    successor: "Write it as stop_early.decide_within.",
  }),
  stop_early: optional(stopPolicy, "Arms an early stop. When one fires, only armed criteria decide the task.", {
    since: "0.9.5",
  }),
};

function checkArmed(
  criterion: Setting<{ max_steps_to_decide: number | null; stop_when: string | null }>,
  checker: Checker,
): void {
  const steps = criterion.get("max_steps_to_decide");
  if (steps.isSet && criterion.get("stop_when").value === null)
    checker.conflict(steps, "max_steps_to_decide needs stop_when.");
}

const assertion = model(
  "an assertion",
  {
    expression: required(text, "A JMESPath expression over the file. A missing key gives null.", { role: "jmespath" }),
    operator: defaulted(
      oneOf("equals", "not_equals", "contains", "gt", "gte", "lt", "lte", "type", "regex", "exists"),
      "equals",
      "How the result is compared with `expected`. `exists` means not null.",
    ),
    expected: optional(anything, 'The value to compare with. Its YAML type counts: `1` is not `"1"`.'),
  },
  {
    check(setting, checker) {
      const [operator, expected] = [setting.get("operator").value, setting.get("expected")];
      if (operator && operator !== "exists" && !expected.isWritten)
        checker.missing(expected, `The operator ${operator} needs expected.`);
      if (operator === "contains" && expected.datum?.type === "string" && [...strip(expected.datum.value)].length < 8) {
        checker.invalid(
          expected,
          "contains takes a text of 8 characters or more. Use equals or regex for a shorter one.",
        );
      }
    },
  },
);

const runCommand = criterionType(
  "run_command",
  {
    command: required(text, "Run by `/bin/sh` in the sandbox, with `$TASK_DIR` set, and without `-e` or `pipefail`.", {
      role: "shell",
    }),
    timeout: defaulted(anyInteger, 30, "Seconds before the command scores 0."),
    expected_exit_code: defaulted(anyInteger, 0, "The exit code that passes."),
    expected_stdout: optional(text, "What the command has to print."),
    stdout_match: defaulted(oneOf("exact", "contains", "regex"), "exact", "How `expected_stdout` is compared."),
    score_from_stdout: defaulted(boolean, false, "Takes the first line of output as the score, from 0 to 1."),
    read_only: defaulted(
      boolean,
      false,
      "Declares that the command changes nothing, so that it is still run after the agent fails.",
      { since: "0.12.7" },
    ),
  },
  {
    doc: "Runs a command in the sandbox after the agent.",
    check(criterion, checker) {
      const scored = criterion.get("score_from_stdout");
      if (scored.value) checker.atMostOne(scored, criterion.get("expected_stdout"));
    },
  },
);

const commandExecuted = criterionType(
  "command_executed",
  {
    tool_name: optional(text, "Counts only calls of this tool. Harnesses name their tools differently.", {
      role: "tool",
    }),
    command_pattern: optional(
      text,
      "A Python regex, searched in a Bash call's command, or in the JSON of another tool's arguments. `.` also matches a line break.",
      { role: "regex" },
    ),
    ...counts,
    require_success: defaulted(boolean, false, "Counts only calls that succeeded."),
    exclude_pattern: optional(text, "Calls in which this Python regex is found do not count.", { role: "regex" }),
    ...live,
  },
  {
    doc: "Counts the agent's tool calls that match.",
    check(criterion, checker) {
      checkCounts(criterion, checker);
      checkArmed(criterion, checker);
    },
  },
);

const LOG_DOC = "The log of calls, in the sandbox.";

const cliCalled = criterionType(
  "cli_called",
  {
    log: [required(text, LOG_DOC, { until: "0.9.5" }), defaulted(text, RECORDER_LOG, LOG_DOC, { since: "0.9.6" })],
    tool: optional(text, "Counts only calls of this recorded program."),
    ...matchFields,
    ignore_flags: { ...matchFields.ignore_flags, fallback: () => ["output"] },
    ...counts,
  },
  {
    doc: "Counts the calls of a program that `sandbox.record_cli` records.",
    range: { since: "0.9.5" },
    check(criterion, checker) {
      checkCounts(criterion, checker);
      checkMatch(criterion, checker);
      const { value } = criterion;
      if (value?.min_count === 0 && value.max_count === null) {
        checker.conflict(criterion.get("min_count"), "min_count: 0 needs a max_count, or nothing can fail.");
      }
      if (value && !value.tool && matchesAnyCall(value))
        checker.conflict(criterion, "cli_called needs a tool, verb, positional or flags to match on.");
    },
  },
);

const referenceComparison = criterionType(
  "reference_comparison",
  {
    agent_file: required(text, "The agent's file, in the sandbox.", { role: "sandbox-path" }),
    reference_file: required(
      textWhere(leavesFolder, { stripped: true }),
      "The file to compare it with, inside `reference.directory`.",
      { since: "0.11.0" },
    ),
    comparison_method: defaulted(
      oneOf("ast", "token", "complexity"),
      "ast",
      "What is compared. `ast` and `complexity` work on Python only.",
    ),
    similarity_threshold: defaulted(fraction, 0.8, "The similarity that passes. It overwrites `pass_threshold`."),
  },
  { doc: "Scores how alike a file and the reference are.", copies: ["pass_threshold", "similarity_threshold"] },
);

export const criterion = union(
  "criterion type",
  {
    file_exists: criterionType("file_exists", { path }, { doc: "Passes if a file or a folder exists." }),
    file_contains: criterionType(
      "file_contains",
      { path, includes: required(texts, INCLUDES_DOC), excludes: optional(texts, EXCLUDES_DOC) },
      { doc: "Scores the share of texts that a file holds and lacks as asked." },
    ),
    file_check: criterionType(
      "file_check",
      {
        path,
        includes: defaulted(texts, [], INCLUDES_DOC),
        excludes: defaulted(texts, [], EXCLUDES_DOC),
        patterns: defaulted(list(model("a pattern", filePattern)), [], "Regexes to search the file for."),
      },
      { doc: "Scores a file on texts and regexes together." },
    ),
    file_matches_regex: criterionType(
      "file_matches_regex",
      { path, ...filePattern },
      { doc: "Searches a file for a regex." },
    ),
    json_check: criterionType(
      "json_check",
      {
        path,
        json_schema: optional(text, "The path of a JSON Schema file, in the sandbox.", { role: "sandbox-path" }),
        assertions: defaulted(list(assertion), [], "Checks on values in the file."),
      },
      { doc: "Checks a JSON file against a schema and assertions." },
    ),
    run_command: runCommand,
    command_executed: commandExecuted,
    cli_called: cliCalled,
    commands_efficiency: criterionType(
      "commands_efficiency",
      { expected_commands: required(atLeastOne, "The tool calls that score 1. All tools count.") },
      { doc: "Scores expected tool calls over actual ones." },
    ),
    skill_triggered: criterionType(
      "skill_triggered",
      {
        expected_skill: required(
          text,
          "The skill that should be used. Anything but `skill_name` means that `skill_name` may not be.",
        ),
        skill_name: required(text, "The skill to watch for, without a plugin prefix."),
        ...live,
      },
      { doc: "Checks whether the agent used a skill.", check: checkArmed },
    ),
    classification_match: criterionType(
      "classification_match",
      {
        path,
        expected_label: required(
          text,
          "The right label. `(none)` stands for no file, and `(other)` for an unlisted label.",
        ),
        allowed_labels: required(list(text, 1), "All labels that the file may hold."),
        case_sensitive: defaulted(boolean, false, "Whether case counts."),
      },
      { doc: "Compares the whole text of a file with a label." },
    ),
    reference_comparison: referenceComparison,
    uipath_eval: criterionType(
      "uipath_eval",
      {
        agent_name: required(text, "The UiPath agent to evaluate."),
        eval_set: required(text, "The evaluation set to run it on."),
        thresholds: required(dictionary(float()), "The least score for each evaluator."),
      },
      { doc: "Runs a UiPath evaluation set, and scores the share of thresholds met." },
    ),
    llm_judge: llmJudge,
    agent_judge: agentJudge,
    system_one_judge: systemOneJudge,
  },
  {
    template: anyCriterion,
    aliases: {
      command_not_executed: {
        tag: "command_executed",
        doc: "Passes if none of the agent's tool calls matches.",
        forces: { min_count: 0, max_count: 0 },
      },
    },
    retired: {
      program_stdout_equals: "Write a run_command that sets expected_stdout.",
      code_lints: "Write a run_command that calls the linter.",
      scored_command: "Write a run_command that sets score_from_stdout.",
    },
  },
);

export type Criterion = Infer<typeof criterion>;
export type CriterionOf<Tag extends Criterion["type"]> = Extract<Criterion, { type: Tag }>;

export const JUDGE_TYPES = ["llm_judge", "agent_judge", "system_one_judge"] as const;
/** The types that grade what an agent did, and so cannot run without one. */
export const TRAJECTORY_TYPES = [
  "command_executed",
  "commands_efficiency",
  "skill_triggered",
  "reference_comparison",
] as const;
