import { syntaxFaultOf } from "../../syntax/shell-faults.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

export const shellSyntax = defineRule({
  id: "shell-syntax",
  severity: "error",
  summary: "The shell cannot read a command.",
  docs: {
    why: "Nothing parses a command until it runs, which for a criterion is after the agent has been paid for. The rule is silent on the text of `bash -c`, and on a task that only runs under cmd.exe. Where no run gives an `os`, that is a task with `windows` in a tag or in the id of its experiment, and a command with a step that only cmd.exe has.",
    bad: checkThat('grep -q "done out.txt'),
    good: checkThat('grep -q "done" out.txt'),
  },
  on: {
    command({ command, parsed, criterion, looksLikeCmd }, { report }) {
      const fault = parsed && !looksLikeCmd && syntaxFaultOf(parsed);
      if (!fault) return;
      const message = `/bin/sh cannot run this ${criterion ? "check" : "hook"} as it is written: ${fault.what}.`;
      report({ at: command, within: fault.span, message });
    },
  },
});
