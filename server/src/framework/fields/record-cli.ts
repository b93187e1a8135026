import { during, type Release } from "../../base/release.ts";
import { defaulted, list, model, required } from "../schema/describe.ts";
import { integer, matching, text } from "../schema/scalars.ts";
import type { Setting } from "../setting.ts";
import { type CliMatch, checkMatch, matchesAnyCall, matchFields, verbsOf } from "./cli-match.ts";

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

/** The calls that a condition takes, in a form that is quick to compare with every other. */
interface Reach {
  readonly at: Setting;
  readonly flags: string;
  readonly words: string;
  readonly verbs: readonly string[];
  readonly asksOnlyForVerb: boolean;
}

function reachOf(at: Setting, match: CliMatch): Reach {
  const flags = Object.entries(match.flags ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const verbs = verbsOf(match);
  return {
    at,
    flags: JSON.stringify([flags, match.value_flags, match.ignore_flags]),
    words: JSON.stringify([verbs, match.positional]),
    verbs,
    asksOnlyForVerb: !match.positional && flags.length === 0,
  };
}

function shadows(earlier: Reach, later: Reach): boolean {
  if (earlier.flags !== later.flags) return false;
  if (earlier.words === later.words) return true;
  const isCovered = (verb: string): boolean => earlier.verbs.some((prefix) => verb.startsWith(prefix));
  return earlier.asksOnlyForVerb && later.verbs.length > 0 && later.verbs.every(isCovered);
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
      const before: Reach[] = [];
      for (const item of tool.get("responses").items()) {
        const when = item.get("when");
        if (!when.value) continue;
        const later = reachOf(when, when.value);
        const earlier = before.find((reach) => shadows(reach, later));
        const message = "An earlier response already takes every call that this one matches. Put this one first.";
        if (earlier) checker.conflict(when, message, earlier.at);
        before.push(later);
      }
    },
  },
);
