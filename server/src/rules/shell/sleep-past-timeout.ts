import type { SyntaxNode } from "unbash";
import { asCall, type Call } from "../../syntax/shell.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

const SECONDS_IN: Readonly<Record<string, number>> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

export const sleepPastTimeout = defineRule({
  id: "sleep-past-timeout",
  severity: "error",
  summary: "A command sleeps for as long as its timeout, or longer.",
  docs: {
    why: "A hook or a check is stopped after its `timeout`, which is 30 s unless it is set. A check then scores 0, and a `pre_run` command ends the task. The rule adds up the sleeps that every successful run takes. It is silent on those in a loop, a branch or the background, after `||`, after a `&&` that the command can outlive, and after an `exit` that may come first.",
    bad: checkThat("sleep 45 && curl -f localhost:8000"),
    good: checkThat("sleep 45 && curl -f localhost:8000", "timeout: 60"),
  },
  on: {
    command({ command, text, script, timeout, criterion }, { report }) {
      const limit = timeout.value;
      if (!script || !text.includes("sleep") || typeof limit !== "number" || limit <= 0) return;
      const exit = script.calls.find(({ program }) => program === "exit" || program === "exec")?.node.pos ?? Infinity;
      let total = 0;
      for (const call of sureCallsIn(script.root).filter(
        ({ program, node }) => program === "sleep" && node.pos < exit,
      )) {
        total += secondsOf(call);
        if (total < limit) continue;
        const source = timeout.isWritten ? "its timeout" : "the default timeout";
        report({
          at: command,
          within: script.span(call.node),
          message: `This ${criterion ? "check" : "hook"} sleeps for ${total} s, and ${source} stops it after ${limit} s. Raise timeout, or sleep less.`,
          related: timeout.isWritten ? [{ at: timeout, message: "the timeout is set here" }] : [],
        });
        return;
      }
    },
  },
});

/** The calls that a command makes whenever it succeeds, one after the other. `mayFail` is for a step that is not the last. */
function sureCallsIn(node: SyntaxNode, mayFail = false): Call[] {
  if (node.type === "Script" || node.type === "CompoundList")
    return node.commands.flatMap((step) => sureCallsIn(step, mayFail || step !== node.commands.at(-1)));
  if (node.type === "Statement") return node.background ? [] : sureCallsIn(node.command, mayFail);
  if (node.type === "Subshell" || node.type === "BraceGroup") return sureCallsIn(node.body, mayFail);
  if (node.type === "AndOr") {
    const mayEndEarly = mayFail || node.operators.includes("||");
    return node.commands.slice(0, mayEndEarly ? 1 : undefined).flatMap((step) => sureCallsIn(step, mayEndEarly));
  }
  const call = asCall(node);
  return call ? [call] : [];
}

function secondsOf({ args }: Call): number {
  return args.reduce((sum, { value }) => {
    const [, count = 0, unit = ""] = /^(\d+(?:\.\d+)?)([smhd]?)$/.exec(value) ?? [];
    return sum + Number(count) * (SECONDS_IN[unit] as number);
  }, 0);
}
