import { groupBy } from "../../base/collections.ts";
import { listOf, theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import type { Setting } from "../../framework/setting.ts";
import { type Case, type Context, defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { removeIfUnused } from "./removal.ts";
import { addGuards, missingGuards } from "./tool-guards.ts";
import { mendedIn } from "./wording.ts";

type ListKey = "allowed_tools" | "disallowed_tools";

interface Loss {
  readonly key: ListKey;
  /** Set where the list applies, but not these names in it. */
  readonly dropped?: string[];
  /** The denied tools that the harness has and keeps. */
  readonly stillRuns: string[];
  readonly mended?: string;
}

export const toolPolicyIgnored = defineRule<Loss>({
  id: "tool-policy-ignored",
  severity: "error",
  speculates: true,
  summary: "A harness does not enforce a tool list, or a name in it.",
  docs: {
    why: "The agent keeps tools that the task meant to take away. A deny list is an error, or info if it names only tools that the harness lacks. An allow list is a warning, or info if a task only adds to the list that it inherits. A `command_not_executed` criterion holds on every harness, and the rule is silent where each denied tool has one.",
    fix: "Unsafe: adds a `command_not_executed` guard for each denied tool, under the harness's name for it. Its weight is tiny, so it decides the verdict and leaves the score as it was. codex reports edits as Write, and antigravity new files as Edit, so there a guard for one forbids both: unless both are denied, only the editor offers that. codex reads files through the shell, so the guard for Bash lets its plain reads pass, unless Read is denied too. claude-code records a call that it refuses, so there the attempt fails the guard. The editor also offers to remove the list, if no harness that runs the task reads it.",
    bad: "agent: { disallowed_tools: [Bash] }",
    good: `
      success_criteria:
        - { type: command_not_executed, description: No shell., tool_name: Bash }`,
    flags: { release: "0.12.16", types: ["codex"] },
  },
  inBrief: (harnesses, key) => ({
    fact: `${theyDo(harnesses, "ignore")} ${key}`,
    advice: "Guard what matters with criteria.",
  }),
  on: {
    plan(plan, context) {
      checkList("disallowed_tools", plan, context);
      checkList("allowed_tools", plan, context);
    },
  },
  describe(cases, release) {
    const advice = cases[0].data.stillRuns.length > 0 ? " Guard with a command_not_executed criterion." : "";
    const alike = groupBy(cases, ({ data }) => JSON.stringify([data.dropped, data.stillRuns]));
    const sentences = [...alike.values()].map((group, index) =>
      describeLoss(
        { harnesses: harnessesOf(group), data: group[0].data },
        index === 0 ? ` (coder-eval ${release})` : "",
      ),
    );
    return sentences.join(" ") + advice + mendedIn(cases);
  },
});

function checkList(key: ListKey, plan: HarnessPlan, { matrix, subject, report }: Context<Loss>): void {
  const { harness } = plan;
  const list = plan.config.get("agent").get(key);
  const cell = matrix.cell(key, harness);
  if (!list.isAuthored || !list.value?.length || !(isIgnored(cell) || cell.understands)) return;
  const isDenial = key === "disallowed_tools";
  const exists = (name: string): boolean => matrix.hasCounterpart(name, harness);
  // A harness that reads a skill's file needs no tool to be allowed for it.
  const matters = (name: string): boolean => exists(name) && (isDenial || name !== "Skill");
  const dropped = cell.understands && list.value.filter((name) => !cell.understands?.includes(name) && matters(name));
  if (dropped?.length === 0) return;
  const stillRuns = isDenial ? (dropped ?? list.value).filter(exists) : [];
  const guards = stillRuns.length > 0 ? missingGuards(stillRuns, plan, subject) : [];
  if (stillRuns.length > 0 && guards?.length === 0) return;
  const severity = isDenial
    ? stillRuns.length > 0
      ? "error"
      : "info"
    : !dropped && onlyAdds(list, plan)
      ? "info"
      : "warning";
  const mended = dropped ? undefined : matrix.firstRelease(key, harness, (later) => !isIgnored(later));
  const fixes = [
    ...(isDenial && guards ? [addGuards(guards, subject)] : []),
    ...removeIfUnused(list, subject, (other) => !isIgnored(matrix.cell(key, other.harness))),
  ];
  report({ at: list, harness, restsOn: cell, severity, data: { key, dropped, stillRuns, mended }, fixes });
}

function onlyAdds(list: Setting<string[] | null>, plan: HarnessPlan): boolean {
  if (list.origin.layer !== "task") return false;
  const inherited = plan.layersAt(["agent", "allowed_tools"]).at(-2)?.value;
  return Array.isArray(inherited) && inherited.every((name) => list.value?.includes(name));
}

function describeLoss({ harnesses, data: { key, dropped, stillRuns } }: Case<Loss>, release: string): string {
  const what = `${theyDo(harnesses, "ignore")} ${dropped ? `${listOf(dropped)} in ` : ""}${key}${release}`;
  if (key === "allowed_tools")
    return `${what}: ${dropped ? "that grants nothing there" : "the agent keeps all its tools"}.`;
  return `${what}${stillRuns.length > 0 ? `: the agent can still run ${listOf(stillRuns)}` : ", which does no harm without such tools"}.`;
}
