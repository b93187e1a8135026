import { cached, memoized, memoizedLately, unique } from "../../base/collections.ts";
import { listOf, quoted } from "../../base/words.ts";
import { behaves } from "../../framework/behaviours.ts";
import type { Cell } from "../../framework/matrix/cells.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { recordedCommand, searchedTextsOf } from "../../framework/matrix/recorded-command.ts";
import type { ToolData } from "../../framework/matrix/tool-rows.ts";
import { isDocker } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import { examplesOf, isFoundIn } from "../../syntax/regex/examples.ts";
import { type Regex, RegexError } from "../../syntax/regex/tree.ts";
import { acceptsAnyCount, gates } from "../criteria/grading.ts";
import { knownText } from "../criteria/rows.ts";
import { harnessesToAsk } from "../inputs/plans.ts";
import { defineRule } from "../rule.ts";
import { countsShellCalls, plansOn, toolCellsOn } from "./tool-calls.ts";

interface Difference {
  /** What the harness does, and what the pattern then does, after "On codex". */
  readonly text: string;
  /** Some of the calls that the pattern may be meant for come out alike. */
  readonly isPartial?: boolean;
}

export const patternDependsOnHarness = defineRule<Difference>({
  id: "pattern-depends-on-harness",
  severity: "warning",
  speculates: true,
  summary: "A pattern matches a call as one harness records it, and not as another does.",
  docs: {
    why: "codex records a command in quotes after `/bin/bash -lc`. From 0.9.5 coder-eval also searches the command without that wrapper, but then without its own quotes too. And harnesses record different parameters of a file tool: codex and antigravity leave out the text that is written. The rule makes up commands that the pattern is written for, and tries them as each harness records them. It is a warning if none matches, or if the wrapper alone does. It is info if only some miss, if the words may be a path, or the criterion is advisory.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: '^git commit -m "fix' }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: '^git commit -m "?fix' }`,
    flags: { release: "0.12.16", types: ["codex"] },
  },
  on: {
    regex({ pattern, text, regex, criterion }, { subject, matrix, release, report }) {
      const check = criterion.as("command_executed");
      const tool = check && (countsShellCalls(check) ? "Bash" : knownText(check.get("tool_name")));
      if (!tool || regex instanceof RegexError || acceptsAnyCount(criterion)) return;
      for (const harness of harnessesToAsk(subject)) {
        const differences =
          tool === "Bash"
            ? [
                hasPosixShell(harness, subject)
                  ? cached(triedInShell(matrix)(text), harness, () => inShell(text, regex, harness, matrix))
                  : undefined,
              ]
            : toolCellsOn(harness, tool, subject).map((cell) => inParameters(regex, tool, cell, matrix));
        const data = differences.find((each) => each !== undefined);
        if (!data) continue;
        const severity = data.isPartial || gates(criterion, release) === false ? "info" : "warning";
        report({ at: pattern, harness, severity, data });
      }
    },
  },
  describe: (cases) => cases.map(({ harnesses, data }) => `On ${listOf(harnesses)} ${data.text}`).join(" "),
});

/** By pattern and harness. Trying one is a fifth of the check of a task, and most edits leave its patterns alone. */
const triedInShell = memoized((_: Matrix) => memoizedLately(() => new Map<string, Difference | undefined>()));

const ANY_COMMAND = "x y";
/** A command that was made for a pattern matches early. Only a search that fails is long, since it tries every start. */
const STEPS_TO_MATCH = 3000;
/** Most patterns have none of these, and are spared the search. */
const MAY_MATCH_WRAPPER = /sh|bin|lc|'/i;
const MAY_NEED_QUOTING = /['"]|\\\\/;
/** A double quote that opens an argument, and not a string inside JSON. */
const QUOTED_ARGUMENT = /^[^'"{]*[\w-][ =]"[^{:]*$/;

/** How a command is recorded on Windows was never seen. */
function hasPosixShell(harness: string, subject: Subject): boolean {
  const plans = plansOn(harness, subject);
  return plans.length === 0 || plans.some((plan) => plan.run.os !== "windows" || isDocker(plan));
}

function inShell(text: string, regex: Regex, harness: string, matrix: Matrix): Difference | undefined {
  const { wrapper } = matrix.trait("shell commands", harness);
  if (!wrapper) return undefined;
  const isPlainMatch = memoized((command: string) => isFoundIn(command, regex, STEPS_TO_MATCH) === true);
  const misses = (command: string): boolean =>
    isPlainMatch(command) &&
    searchedTextsOf(command, harness, matrix).every((each) => isFoundIn(each, regex) === false);

  if (
    MAY_MATCH_WRAPPER.test(text) &&
    isPlainMatch(recordedCommand(ANY_COMMAND, harness, matrix)) &&
    !isPlainMatch(ANY_COMMAND)
  )
    return { text: `every command is recorded inside ${wrapper} '...', which this pattern matches. Make it stricter.` };

  // A pattern that spells out the wrapper's flag was written for this record.
  if (text.includes(wrapper.slice(wrapper.lastIndexOf("-")))) return undefined;
  const isUnquoted = behaves(matrix.release, "commands-searched-unquoted");
  if (isUnquoted && !MAY_NEED_QUOTING.test(text)) return undefined;
  const examples = examplesOf(regex).map((example) => example.trimStart().replace(/\s$/, "$&x"));
  // The pattern may be meant for a part of a command, also for a part inside quotes.
  const commands = examples.flatMap((each) => [each, `${each} x`, `${each}'`, `${each}"`, `x '${each}'`]);
  const isTotal = commands.every((command) => !isPlainMatch(command) || misses(command));
  const [first = ""] = examples;
  const likely = [first, ...(QUOTED_ARGUMENT.test(first) ? [`${closed(first)} 'x'`] : [])];
  const missed = (isTotal ? commands : likely).find(misses);
  if (missed === undefined) return undefined;
  const quotingAdvice = /['"]/.test(missed) ? "Make the quotes optional." : "Allow for doubled backslashes.";
  const advice = isUnquoted ? quotingAdvice : "Allow for the wrapper and its quotes.";
  return {
    text: `the command ${shown(missed)} is recorded as ${shown(recordedCommand(missed, harness, matrix))}, and this pattern misses it. ${advice}`,
    isPartial: !isTotal,
  };
}

function closed(command: string): string {
  return command.split('"').length % 2 === 0 ? `${command}"` : command;
}

/** In backticks, since the command's own quotes are the point. */
function shown(command: string): string {
  return `\`${quoted(command).slice(1, -1)}\``;
}

/** The parameters that hold the text which a file tool writes. */
const CONTENT = ["content", "new_string", "edits", "patchText"];

function inParameters(regex: Regex, tool: string, cell: Cell<ToolData>, matrix: Matrix): Difference | undefined {
  const { parameters } = cell;
  const examples = parameters ? examplesOf(regex).filter((example) => isFoundIn(example, regex)) : [];
  if (!parameters || examples.length === 0) return undefined;
  const others = matrix.agents.map((harness) => matrix.tool(tool, harness));
  const lost = unique(others.flatMap((other) => other?.parameters ?? [])).filter((key) => !parameters.includes(key));
  const names = (example: string, key: string): boolean =>
    new RegExp(key.includes("_") ? `\\b${key}\\b` : `"${key}"|^${key}":`).test(example);
  const recorded = `${tool} is recorded with ${listOf(parameters)}`;

  const keys = examples.map((example) => lost.find((key) => names(example, key)));
  if (!keys.includes(undefined)) {
    const advice = CONTENT.includes(keys[0] ?? "")
      ? "Check the file with file_contains."
      : "Allow for both, or match the value alone.";
    return { text: `${recorded} and without ${keys[0]}, so this pattern matches no call. ${advice}` };
  }
  const losesContent = lost.some((key) => CONTENT.includes(key)) && !parameters.some((key) => CONTENT.includes(key));
  const values = examples.map(valueIn);
  if (losesContent && values.every((value) => !PATH.test(value) && (CODE.test(value) || WORDS.test(value))))
    return {
      text: `${recorded} only, so this pattern is not searched in the text that is written. Check that with file_contains.`,
      // Words alone may be the name of a folder.
      isPartial: !values.every((value) => CODE.test(value)),
    };
  const namesPlugin = !cell.namesPlugin && others.some((other) => other?.namesPlugin);
  if (namesPlugin && examples.every((example) => /\w:\w/.test(example)))
    return {
      text: "a skill is recorded without its plugin's name, so this pattern matches no call. Use skill_triggered.",
    };
  return undefined;
}

const PATH = /[/\\]|\.\w+\b(?!\()/;
const CODE = /\w\(|[=;<]/;
const WORDS = /\S\s+\S/;

/** An example without its gaps, and without the JSON around a value. */
function valueIn(example: string): string {
  return example.replaceAll(" x ", "x").replace(/"?\w*":\s*\[?"?|",\s*/g, "");
}
