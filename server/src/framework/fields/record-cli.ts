import { during, type Release } from "../../base/release.ts";
import { defaulted, list, model, required } from "../schema/describe.ts";
import { integer, matching, text } from "../schema/scalars.ts";
import { type CliMatch, checkMatch, matchesAnyCall, matchFields, startsWithWords, verbsOf } from "./cli-match.ts";

export const RECORDER_LOG = "cli_mocks/calls.jsonl";

const exitCode = integer({ min: 0, max: 255 });

function refuseToolName(name: string, release: Release): string | undefined {
  if (/^(?:python3?|py|env|sh|bash|zsh|cmd|node|uv|git)(?:\.exe)?$/i.test(name))
    return `cannot be ${name}, which coder-eval itself needs.`;
  const ownFiles = during(release, { since: "0.12.1" }) ? /^(?:calls\.jsonl|argv_match\.py)$/i : /^calls\.jsonl$/;
  return ownFiles.test(name) || /^\.\.?$|\.(?:cmd|bat)$/i.test(name)
    ? `cannot be ${name}: the recorder uses that file name.`
    : undefined;
}

const condition = model("a response's when", matchFields, {
  check(match, checker) {
    checkMatch(match, checker);
    if (match.value && matchesAnyCall(match.value))
      checker.conflict(match, "when needs a verb, positional or flags to match on.");
  },
});

const response = model("a response", {
  when: required(condition, "The calls that get this response. The first match wins."),
  exit_code: defaulted(exitCode, 0, "The exit code to answer with."),
  stdout: defaulted(text, "", "The standard output to answer with."),
  stderr: defaulted(text, "", "The standard error to answer with."),
});

function shadows(earlier: CliMatch, later: CliMatch): boolean {
  const same = (pick: (match: CliMatch) => unknown): boolean =>
    JSON.stringify(pick(earlier)) === JSON.stringify(pick(later));
  const flagsOf = (match: CliMatch): unknown[] =>
    Object.entries(match.flags ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  if (!same((match) => [flagsOf(match), match.value_flags, match.ignore_flags])) return false;
  if (same((match) => [verbsOf(match), match.positional])) return true;
  const isCovered = (words: string[]): boolean => verbsOf(earlier).some((prefix) => startsWithWords(words, prefix));
  return (
    !earlier.positional && flagsOf(earlier).length === 0 && verbsOf(later).length > 0 && verbsOf(later).every(isCovered)
  );
}

export const recordedTool = model(
  "a recorded tool",
  {
    tool: required(
      { ...matching(/^[A-Za-z0-9._+-]+$/, "a bare program name"), refuse: refuseToolName },
      "The program to stand in for.",
    ),
    exit_code: defaulted(exitCode, 1, "The exit code of a call that no response matches."),
    stdout: defaulted(text, "", "The standard output of a call that no response matches."),
    stderr: defaulted(text, "", "The standard error of a call that no response matches."),
    responses: defaulted(list(response), [], "Answers for particular calls, tried in order.", { since: "0.12.1" }),
  },
  {
    check(tool, checker) {
      const conditions = tool
        .get("responses")
        .items()
        .map((item) => item.get("when"));
      for (const [index, later] of conditions.entries()) {
        const earlier = conditions
          .slice(0, index)
          .find(({ value }) => value && later.value && shadows(value, later.value));
        if (earlier)
          checker.conflict(
            later,
            "An earlier response already takes every call that this one matches. Put this one first.",
            earlier,
          );
      }
    },
  },
);
