import type { SyntaxNode } from "unbash";
import { asCall, isTest } from "../../syntax/shell.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

export const exitGuardInverted = defineRule({
  id: "exit-guard-inverted",
  severity: "warning",
  summary: "A guard that fails gives the very exit code that passes.",
  docs: {
    why: "`test` exits with 1, as `grep` does when it finds nothing. With `expected_exit_code: 1`, an agent that never wrote the file passes. The rule is silent where the guard exits with another code.",
    bad: checkThat("test -f out.txt && grep -q TODO out.txt", "expected_exit_code: 1"),
    good: checkThat("test -f out.txt || exit 2; grep -q TODO out.txt", "expected_exit_code: 1"),
  },
  on: {
    command({ command, script, criterion }, { report }) {
      if (!script || criterion?.get("expected_exit_code").value !== 1) return;
      if (criterion.get("expected_stdout").value || criterion.get("score_from_stdout").value) return;
      const steps = script.root.commands.map((statement) => statement.command);
      const guard = steps.slice(0, -1).map(guardThatExits).find(Boolean) ?? guardOfChain(steps.at(-1));
      if (!guard) return;
      report({
        at: command,
        within: script.span(guard),
        message:
          "If this guard fails the command exits with 1, which is what passes. Let it exit with another code: ... || exit 2.",
        related: [{ at: criterion.get("expected_exit_code"), message: "1 is expected here" }],
      });
    },
  },
});

/** `test -f a && rest`. A chain of nothing but such tests asks that they do not all hold. */
function guardOfChain(step: SyntaxNode | undefined): SyntaxNode | undefined {
  if (step?.type !== "AndOr" || step.operators.includes("||") || step.commands.every(asksForPresence)) return undefined;
  return step.commands.slice(0, -1).find(asksForPresence);
}

/** `test -f a || exit 1` */
function guardThatExits(step: SyntaxNode): SyntaxNode | undefined {
  if (step.type !== "AndOr" || step.operators.join() !== "||") return undefined;
  const [guard, rescue] = step.commands;
  const exit = asCall(rescue);
  return asksForPresence(guard) && exit?.program === "exit" && (exit.args[0]?.value ?? "1") === "1" ? guard : undefined;
}

function asksForPresence(node: SyntaxNode | undefined): boolean {
  if (node?.type === "TestCommand")
    return node.expression.type === "TestUnary" && isPresenceTest(node.expression.operator);
  const call = asCall(node);
  return isTest(call) && isPresenceTest(call?.args[0]?.value ?? "");
}

function isPresenceTest(operator: string): boolean {
  return /^-[defnrsx]$/.test(operator);
}
