import { quoted } from "../../base/words.ts";
import type { Checker } from "../schema/checker.ts";
import { defaulted, dictionary, list, model, optional, required, union, withShortForm } from "../schema/describe.ts";
import { boolean, float, integer, oneOf, text } from "../schema/scalars.ts";
import { defaultsOf, type ModelShape, type Type } from "../schema/shapes.ts";
import { Setting } from "../setting.ts";
import { builtInAgent } from "./agent.ts";
import { positive, texts } from "./common.ts";
import { criterionType, passThreshold } from "./criterion-base.ts";

export const DEFAULT_JUDGE_MODEL = "anthropic.claude-sonnet-4-6";

const retired = { verdict_channel: "Delete it." };
const prompt = required(text, "What the judge is asked to assess, and how to score it.");

const judge = {
  pass_threshold: passThreshold(0.7),
  enabled: defaulted(boolean, true, "With `false` the judge is not called, and the criterion scores 1."),
  files: defaulted(
    texts,
    [],
    "Files of the sandbox to show the judge. A leading `$TASK_DIR/` names one beside the task.",
    { role: "sandbox-path" },
  ),
  include_reference: defaulted(boolean, true, "Shows the judge the task's reference."),
  include_agent_output: defaulted(boolean, false, "Shows the judge what the agent said in its last turn."),
  include_tool_calls: defaulted(
    boolean,
    false,
    "Shows the judge the tool calls of the last turn, each cut at 120 characters.",
  ),
  include_dialog: defaulted(boolean, false, "Shows the judge all turns of the conversation, without tool calls."),
  max_dialog_chars: defaulted(positive, 80_000, "How much of the dialog the judge sees."),
  max_file_chars: defaulted(positive, 20_000, "How much of each file the judge sees."),
  capture_transcript: defaulted(boolean, true, "Keeps the judge's input and answer with the results."),
  max_transcript_chars: defaulted(positive, 100_000, "How much of that transcript is kept."),
};

export const llmJudge = criterionType(
  "llm_judge",
  {
    prompt,
    ...judge,
    model: [
      defaulted(text, DEFAULT_JUDGE_MODEL, "The model that judges.", { until: "0.11.2" }),
      optional(text, "The model that judges. Unset takes that of `checker_context`, or the built-in one.", {
        since: "0.11.3",
      }),
    ],
    temperature: defaulted(float({ min: 0, max: 2 }), 0, "The judge's sampling temperature."),
    max_tokens: defaulted(positive, 2000, "The longest answer that the judge may give."),
  },
  { doc: "One model call scores the work. By default it sees nothing that the agent did.", retired },
);

export const agentJudge = criterionType(
  "agent_judge",
  {
    prompt,
    ...judge,
    max_turns: defaulted(positive, 50, "A cap on the judge's model calls."),
    turn_timeout: defaulted(integer({ min: 10 }), 300, "Seconds that the judge may take."),
    agent: defaulted(
      builtInAgent,
      (release) => ({
        ...defaultsOf(builtInAgent.branches["claude-code"] as ModelShape, release),
        type: "claude-code",
        model: "claude-sonnet-4-6",
        permission_mode: "bypassPermissions",
        allowed_tools: ["Bash", "Read", "Glob", "Grep"],
        ignore_patterns: [".git", "node_modules", "__pycache__", ".venv", ".claude", ".mcp.json", "_reference"],
      }),
      "The judge's model and tools. It needs a `type`, yet is always Claude Code with its own prompt.",
    ),
  },
  { doc: "An agent with tools inspects a copy of the sandbox and scores it.", retired },
);

const asked = {
  instructions: required(text, "The question."),
  weight: defaulted(
    float({ above: 0, max: 1_000_000, finite: true }),
    1,
    "This question's share of the criterion's score.",
  ),
};

const optionTable: Type<Record<string, string | null>> = { kind: "dictionary", item: text, nullableItems: true };
const options = withShortForm(optionTable, texts, (names) => {
  const entries = (names as Setting<string[]>)
    .items()
    .map((name): [string, Setting] => [name.value ?? "", name.derive(null)]);
  return new Setting(names.origin, new Map(entries));
});

function checkScores(scores: readonly Setting<number>[], checker: Checker): void {
  for (const score of scores) {
    if (score.value !== undefined && !(score.value >= 0 && score.value <= 1))
      checker.invalid(score, `${score.name} must be from 0 to 1.`);
  }
}

const choice = model(
  "a choice question",
  {
    ...asked,
    criteria: required(options, "The options: a list of names, or a mapping from name to meaning."),
    expected: optional(text, "The one option that scores 1."),
    values: optional(dictionary(float()), "A score from 0 to 1 for each option."),
  },
  {
    doc: "The judge picks one option.",
    check(question, checker) {
      const [criteria, expected, values] = [question.get("criteria"), question.get("expected"), question.get("values")];
      checker.exactlyOne(expected, values);
      checkScores(
        values.entries().map(([, score]) => score),
        checker,
      );
      const { children, origin } = criteria;
      if (!children) return;
      const repeats = origin.node?.kind === "sequence" && origin.node.items.length > children.size;
      if (repeats || children.size < 1 || children.size > 255)
        checker.invalid(criteria, "criteria takes 1 to 255 different options.");
      const named: [string | null | undefined, Setting][] = [[expected.value, expected], ...values.entries()];
      for (const [name, at] of named) {
        if (typeof name === "string" && !children.has(name))
          checker.conflict(at, `${quoted(name)} is not one of the options.`, criteria);
      }
    },
  },
);

const score = model(
  "a score question",
  {
    ...asked,
    criteria: required(texts, "The levels, worst first."),
    values: optional(list(float()), "A score from 0 to 1 for each level. Unset spaces them evenly."),
  },
  {
    doc: "The judge picks a level on a scale.",
    check(question, checker) {
      const [criteria, values] = [question.get("criteria"), question.get("values")];
      const levels = criteria.value?.length;
      checkScores(values.items(), checker);
      if (levels === undefined) return;
      if (levels < 2 || levels > 10) checker.invalid(criteria, "criteria takes 2 to 10 levels.");
      else if (values.value && values.value.length !== levels)
        checker.conflict(values, `values needs one score for each of the ${levels} levels.`, criteria);
    },
  },
);

const yesOrNo = model(
  "a noul question",
  {
    ...asked,
    criteria: optional(dictionary(text), "What each answer means."),
    expected: defaulted(boolean, true, "The answer that scores 1."),
  },
  { doc: "The judge answers yes or no." },
);

export const systemOneJudge = criterionType(
  "system_one_judge",
  {
    questions: required(
      dictionary(union("question type", { noul: yesOrNo, choice, score })),
      "The rubric, by question name.",
    ),
    prompt: defaulted(text, "", "Background that applies to all questions."),
    scoring: defaulted(
      oneOf("expected", "argmax"),
      "expected",
      "Scores by the probabilities of all answers, or by the likeliest alone.",
    ),
    ...judge,
    max_state_chars: defaulted(positive, 100_000, "How much input the judge sees in all."),
    model: defaulted(text, "jev-latest", "The model that judges."),
    base_url: defaulted(text, "https://api.typesafe.ai/v1", "The address of the judging service."),
    api_key_env: defaulted(text, "TYPESAFE_API_KEY", "The variable that holds its API key."),
    timeout_seconds: defaulted(float({ above: 0 }), 60, "Seconds for one request."),
  },
  {
    doc: "A rubric of closed questions, answered by a System One model. By default it sees nothing that the agent did.",
    range: { since: "0.12.5" },
    check(criterion, checker) {
      const questions = criterion.get("questions");
      if (questions.children?.size === 0) checker.invalid(questions, "questions needs at least one question.");
    },
  },
);
