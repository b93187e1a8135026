import type { Word } from "unbash";
import { quoted } from "../../base/words.ts";
import { type Call, isTest, operandsOf } from "../../syntax/shell.ts";
import { grepOf } from "../../syntax/shell-grep.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

const OUTSIDE = /^(?:\.\/)?\.\.\/\.\.(?:\/|$)/;
const TAKES_TEXT = /^(?:echo|printf|ln|sed|awk|jq|rg)$/;
const OPENS_PATHS = /^(?:cd|ls|find|stat|test|\[|cat|head|tail|wc|cmp|diff|cp|[ef]?grep|jq|pytest)$/;
/** Any other program may be the agent's own, and get such a path to show that it refuses it. */
const FOLDER_OR_SCRIPT = /^[./]+$|\.(?:py|sh|[cm]?[jt]s)$/;
/** After one of these a word is compared, or is relative to something else. */
const NO_PATH_AFTER = /^(?:[!=]?=|-i?l?(?:name|path)|--(?:import|expect\w*|pattern|contains|text|exclude|ignore))$/;

export const commandLeavesSandbox = defineRule({
  id: "command-leaves-sandbox",
  severity: "warning",
  summary: "A check looks at folders above the sandbox.",
  docs: {
    why: "A command starts in the sandbox, so `../..` holds other tasks' sandboxes or the machine's own files. Their content can pass or fail this task. The rule is silent on `$VAR/../..`, after a `cd`, and on a check against path traversal: a file's path that goes to a program that we do not know, or a test that it is not there.",
    bad: checkThat("grep -rq done ../.."),
    good: checkThat("grep -rq done ."),
  },
  on: {
    command({ command, text, script, criterion }, { report }) {
      if (!script || !criterion || !text.includes("../..")) return;
      // A test may be there to show that nothing was written outside.
      const mayAskForAbsence = text.includes("!") || criterion.get("expected_exit_code").value !== 0;
      for (const part of script.all) {
        for (const call of part.calls) {
          const word =
            !(mayAskForAbsence && isTest(call)) && pathsOf(call).find(({ value }) => leadsOut(pathIn(value), call));
          if (word) {
            const message = `${quoted(pathIn(word.value))} lies above the sandbox, so other tasks' files can decide this check. The command starts in the sandbox: use a path under it.`;
            report({ at: command, within: part.span(word), message });
          }
          if (word || changesFolder(call)) return;
        }
      }
    },
  },
});

function leadsOut(path: string, { program }: Call): boolean {
  return OUTSIDE.test(path) && (OPENS_PATHS.test(program) || FOLDER_OR_SCRIPT.test(path));
}

function pathsOf(call: Call): readonly Word[] {
  const grep = grepOf(call);
  if (grep) return grep.files;
  if (TAKES_TEXT.test(call.program)) return call.program === "jq" ? operandsOf(call).slice(1).slice(-1) : [];
  const { args } = call;
  const elsewhere = args.findIndex(({ value }) => /^(?:-C|--(?:cwd|prefix|directory|chdir)(?:=.*)?)$/.test(value));
  const last = args[elsewhere]?.value.includes("=") ? elsewhere : elsewhere + 1;
  return args.filter(
    (_, index) =>
      (elsewhere < 0 || index <= last) &&
      !NO_PATH_AFTER.test(args[index - 1]?.value ?? "") &&
      !/^[!=]?=$/.test(args[index + 1]?.value ?? ""),
  );
}

/** The value of `--option=value`, or else the whole word. */
function pathIn(word: string): string {
  const [, option, value = word] = /^(--[\w-]+)=(.*)/s.exec(word) ?? [];
  return option && NO_PATH_AFTER.test(option) ? word : value;
}

function changesFolder({ program }: Call): boolean {
  return program === "cd" || program === "pushd";
}
