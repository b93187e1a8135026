import { listOf } from "../../base/words.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { type Fix, insert, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { namesTool } from "./tool-calls.ts";
import { missingGuards } from "./tool-guards.ts";

interface Gap {
  readonly stillRuns: string[];
  readonly mode: string;
  /** What disallowed_tools would have to add. */
  readonly denial: string[];
}

/** What the shell still does without approval. */
const SHELL_UNDER: Readonly<Record<string, string>> = {
  default: "Bash (commands that only read)",
  acceptEdits: "Bash (simple commands, also ones that write or delete files)",
};

export const allowListNotEnforced = defineRule<Gap>({
  id: "allow-list-not-enforced",
  severity: "warning",
  summary: "allowed_tools leaves out tools that the agent can still use.",
  docs: {
    why: "On claude-code the list only approves tools in advance, and many need no approval. Under the packaged `acceptEdits`, an agent with `[Read]` still writes, edits and deletes files. Only `disallowed_tools` takes a tool away. It is a warning where the list withholds the shell, and the agent can still run it or change files. A list with the whole shell is no boundary anyway, so there it is info. The rule is silent on a tool that is denied or guarded, and where the list leaves out only `Agent`, or `Edit` beside `Write`.",
    fix: "Unsafe: adds the tools that still run to `disallowed_tools`. Only the editor offers it for info, or where a task or a variant with a list of its own could lose those tools too.",
    bad: "agent: { allowed_tools: [Read] }",
    good: "agent: { allowed_tools: [Read], disallowed_tools: [Bash, Write, Edit, NotebookEdit, Agent] }",
  },
  on: {
    plan(plan, { matrix, subject, report }) {
      const { harness } = plan;
      const agent = plan.config.get("agent");
      const [list, mode] = [agent.get("allowed_tools"), agent.get("permission_mode").value];
      if (!list.isAuthored || !list.value || !mode) return;
      const unlisted = matrix.cell("allowed_tools", harness).runsUnlisted?.[mode] ?? [];
      const stillRuns = unlisted.filter((tool) => isLeftOpen(tool, plan, subject));
      // The packaged list leaves out Agent too, and Write can do whatever Edit does.
      if (stillRuns.every((tool) => tool === "Agent" || (tool === "Edit" && namesTool(list.value, "Write")))) return;
      const losesFileTools = ["Write", "Edit"].every((tool) => stillRuns.includes(tool));
      const isWide =
        !list.value.includes("Bash") && unlisted.includes("Write") && (stillRuns.includes("Bash") || losesFileTools);
      const denial = [...stillRuns, ...(losesFileTools && isLeftOpen("NotebookEdit", plan) ? ["NotebookEdit"] : [])];
      const fixes = deny(denial, list, plan, subject).map((fix) =>
        isWide ? fix : { ...fix, needsChoice: "the list may not be meant to take these tools away" },
      );
      report({ at: list, harness, severity: isWide ? "warning" : "info", data: { stillRuns, mode, denial }, fixes });
    },
  },
  describe(cases) {
    const { stillRuns, mode, denial } = cases[0].data;
    const tools = stillRuns.map((tool) => (tool === "Bash" ? (SHELL_UNDER[mode] ?? tool) : tool));
    return `allowed_tools takes nothing away on ${listOf(harnessesOf(cases))}: under ${mode} the agent can still use ${listOf(tools)}. To stop that, add [${denial.join(", ")}] to disallowed_tools.`;
  },
});

/** With a subject, a tool that a criterion guards is not open either. */
function isLeftOpen(tool: string, plan: HarnessPlan, subject?: Subject): boolean {
  const agent = plan.config.get("agent");
  const [allowed, denied] = [agent.get("allowed_tools").value, agent.get("disallowed_tools").value];
  // Task is Agent's older name, and both lists still take it.
  const names = tool === "Agent" ? [tool, "Task"] : [tool];
  if (denied === undefined || names.some((name) => namesTool(allowed, name) || denied?.includes(name))) return false;
  if (tool === "Skill" && agent.get("plugins").items().length === 0) return false;
  return !subject || missingGuards([tool], plan, subject)?.length !== 0;
}

/** The deny list goes beside the allow list, and replaces that of a lower layer, so it repeats its names. */
function deny(tools: readonly string[], list: Setting, plan: HarnessPlan, subject: Subject): Fix[] {
  const target = list.origin.parent?.child("disallowed_tools");
  const denied = plan.config.get("agent").get("disallowed_tools");
  const isOverridden = denied.isWritten && LAYERS.indexOf(denied.origin.layer) > LAYERS.indexOf(list.origin.layer);
  if (!target || isOverridden) return [];
  const names = [...(target.node ? [] : (denied.value ?? [])), ...tools];
  const isShared =
    list.origin.layer === "experiment-defaults" ||
    (list.origin.layer === "task" &&
      plansOf(subject).some(({ config }) => config.get("agent").get("allowed_tools").origin !== list.origin));
  const needsChoice = isShared ? "a task or a variant with a list of its own would lose these tools too" : undefined;
  return [
    { ...unsafe("Deny the tools that still run", ...names.map((name) => insert(target, "end", name))), needsChoice },
  ];
}

const LAYERS = ["default", "experiment-defaults", "task", "variant", "cli"];
