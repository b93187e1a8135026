import { unique } from "../../base/collections.ts";
import type { Span } from "../../base/text.ts";
import { listOf } from "../../base/words.ts";
import { CRITERION_VARIABLES } from "../../framework/commands.ts";
import { posixProgramIn, posixSyntaxIn } from "../../syntax/shell-cmd.ts";
import { bashismsOf } from "../../syntax/shell-faults.ts";
import { cmdVariables, type VariableUse, variablesMatching } from "../../syntax/shell-variables.ts";
import type { CommandInput } from "../inputs/commands.ts";
import { type Context, defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

const MAX_NAMED = 4;
/** Programs that read a variable in another shell's spelling themselves. */
const EXPANDS_DOLLAR = /\b(?:(?:ba|z)?sh|wsl|pwsh|powershell|expandvars|envsubst|perl|php|node -[ep])\b/i;
const EXPANDS_PERCENT = /\b(?:cmd(?:\.exe)? +\/|wine\b)/i;
const SEARCHES_TEXT = /\b(?:[ef]?grep|rg|findstr|sed|awk|jq)\b/;
const DOLLAR_VARIABLE = "\\$\\{?([A-Z][A-Z0-9_]+)\\}?";
const WINDOWS_VARIABLE = /^(?:USERPROFILE|(?:LOCAL)?APPDATA|TEMP|CD|ERRORLEVEL)$/;

export const bashism = defineRule({
  id: "bashism",
  severity: "warning",
  summary: "A command is written for another shell than the one that runs it.",
  docs: {
    why: "Commands run under `/bin/sh`, which is dash on Debian, on Ubuntu and in the stock image. There `[[`, `source` and `==` in a test fail, while `! [[ ... ]]` and `cmd &>file` always pass. `pipefail` works from Debian 13, and not on Debian 12 or Ubuntu 24.04.\n\nIn a run with `os: windows` they run under cmd.exe, which has none of POSIX's syntax and leaves `$VAR` as written, as Linux does `%VAR%`. A program such as `grep` or `rm` is there only if Git's tools or the like are on the PATH; that is a warning in a check or a `pre_run` command, and info in `post_run`. The rule is silent on comments, on the text of `bash -c`, and under cmd.exe on a line that starts with a colon, which it skips.",
    bad: checkThat("[[ -s out.txt ]]"),
    good: checkThat("[ -s out.txt ]"),
    fix: "None. Write it in POSIX sh, or wrap it in `bash -c`.",
  },
  on: {
    command(input, context) {
      checkPosix(input, context);
      if (input.parsed && input.text.includes("%")) checkPercent(input, context);
      if (input.runsInCmd) checkUnderCmd(input, context);
    },
  },
});

function checkPosix({ command, script }: CommandInput, { report }: Context<never>): void {
  const faults = script ? bashismsOf(script) : [];
  const first = faults.find(({ what }) => what !== "pipefail") ?? faults[0];
  if (!first) return;
  const names = unique(faults.map(({ what }) => what)).slice(0, MAX_NAMED);
  const hazard = names.some((name) => name.startsWith("&>"))
    ? " There &> starts the command in the background, so it always passes."
    : "";
  const fact =
    names.join() === "pipefail"
      ? "This runs under /bin/sh, which is often dash, and an older dash, as on Debian 12 and Ubuntu 24.04, stops at pipefail."
      : `Only bash has ${listOf(names.filter((name) => name !== "pipefail"))}, and this runs under /bin/sh, which is often dash.`;
  const message = `${fact}${hazard} Write it in POSIX sh, or wrap it in bash -c '...'.`;
  report({ at: command, within: first.span, message });
}

function checkPercent({ command, text }: CommandInput, context: Context<never>): void {
  if (EXPANDS_PERCENT.test(text)) return;
  // A date format or an escaped URL has percent signs too.
  const isLikely = ({ name, span }: VariableUse): boolean =>
    WINDOWS_VARIABLE.test(name) || (name.length > 3 && /[\\/]/.test(text.charAt(span.end)));
  const use =
    cmdVariables(text).find(({ name }) => isKnown(name, context)) ?? cmdVariables(withoutData(text)).find(isLikely);
  if (!use) return;
  const message = `/bin/sh leaves %${use.name}% as it is. Write $${use.name}, or give the task's run os: windows in task-lint.yaml.`;
  context.report({ at: command, within: use.span, message });
}

function checkUnderCmd({ command, text: written, phase }: CommandInput, context: Context<never>): void {
  // cmd.exe takes such a line for a label. Authors use that to write a step for POSIX alone.
  const text = written.replace(/^[ \t]*:.*/gm, ({ length }) => " ".repeat(length));
  const say = (within: Span, fact: string, severity?: "info"): void =>
    context.report({ at: command, within, severity, message: `On Windows this runs under cmd.exe, which ${fact}` });
  const [syntax, use, program] = [posixSyntaxIn(text), dollarIn(text, context), posixProgramIn(text)];
  if (syntax)
    say(
      syntax.span,
      `does not understand ${syntax.what}. Move the steps into a Python script, or wrap them in bash -c "...".`,
    );
  else if (use) say(use.span, `leaves $${use.name} as it is. Write %${use.name}%, or read the variable in a script.`);
  else if (program)
    say(
      program.span,
      `has no ${program.what}, unless Git's tools or the like are on the PATH. Use Python, or a criterion on files.`,
      phase === "post_run" ? "info" : undefined,
    );
}

function dollarIn(text: string, context: Context<never>): VariableUse | undefined {
  if (EXPANDS_DOLLAR.test(text)) return undefined;
  return (
    variablesMatching(text, DOLLAR_VARIABLE).find(({ name }) => isKnown(name, context)) ??
    variablesMatching(withoutData(text), DOLLAR_VARIABLE)[0]
  );
}

/** Blanks what may only be a text to look for in the agent's work. */
function withoutData(text: string): string {
  return SEARCHES_TEXT.test(text) ? "" : text.replace(/'[^']*'/g, ({ length }) => " ".repeat(length));
}

function isKnown(name: string, { subject }: Context<never>): boolean {
  return CRITERION_VARIABLES.includes(name) || subject.framework.environment.variables.has(name);
}
