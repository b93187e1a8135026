import { unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { CRITERION_VARIABLES } from "../../framework/commands.ts";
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
    why: "Commands run under `/bin/sh`, which is dash on Debian, on Ubuntu and in the stock image. There `[[`, `source`, `pipefail` and `==` in a test fail, while `! [[ ... ]]` and `cmd &>file` always pass. In a run with `os: windows` they run under cmd.exe, where `$VAR` stays as written, as `%VAR%` does on Linux. The rule is silent on comments and on the text of `bash -c`.",
    bad: checkThat("[[ -s out.txt ]]"),
    good: checkThat("[ -s out.txt ]"),
    fix: "None. Write it in POSIX sh, or wrap it in `bash -c`.",
  },
  on: {
    command(input, context) {
      checkPosix(input, context);
      if (input.parsed && input.text.includes("%")) checkPercent(input, context);
      if (input.runsInCmd) checkDollar(input, context);
    },
  },
});

function checkPosix({ command, script }: CommandInput, { report }: Context<never>): void {
  const faults = script ? bashismsOf(script) : [];
  const [first] = faults;
  if (!first) return;
  const names = unique(faults.map(({ what }) => what)).slice(0, MAX_NAMED);
  const hazard = names.some((name) => name.startsWith("&>"))
    ? " There &> starts the command in the background, so it always passes."
    : "";
  const message = `Only bash has ${listOf(names)}, and this runs under /bin/sh, which is often dash.${hazard} Write it in POSIX sh, or wrap it in bash -c '...'.`;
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

function checkDollar({ command, text }: CommandInput, context: Context<never>): void {
  if (EXPANDS_DOLLAR.test(text)) return;
  const use =
    variablesMatching(text, DOLLAR_VARIABLE).find(({ name }) => isKnown(name, context)) ??
    variablesMatching(withoutData(text), DOLLAR_VARIABLE)[0];
  if (!use) return;
  const message = `On Windows this runs under cmd.exe, which leaves $${use.name} as it is. Write %${use.name}%, or read the variable in a script.`;
  context.report({ at: command, within: use.span, message });
}

/** Blanks what may only be a text to look for in the agent's work. */
function withoutData(text: string): string {
  return SEARCHES_TEXT.test(text) ? "" : text.replace(/'[^']*'/g, ({ length }) => " ".repeat(length));
}

function isKnown(name: string, { subject }: Context<never>): boolean {
  return CRITERION_VARIABLES.includes(name) || subject.framework.environment.variables.has(name);
}
