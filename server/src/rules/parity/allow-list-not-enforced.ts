import { listOf } from "../../base/words.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { type Fix, insert, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { deniedIn } from "./denied-tools.ts";
import { countsShellCalls, entriesOf, namesOf, namesTool } from "./tool-calls.ts";
import { missingGuards } from "./tool-guards.ts";

interface Gap {
  readonly stillRuns: string[];
  readonly mode: string;
  /** What disallowed_tools would have to add. */
  readonly denial: string[];
  /** The task needs the shell for some commands, so it cannot be denied. */
  readonly keepsShell: boolean;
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
    why: "On claude-code the list only approves tools in advance, and many need no approval. Under the packaged `acceptEdits`, an agent with `[Read]` still writes, edits and deletes files. Only `disallowed_tools` takes a tool away. It is a warning where the list withholds the shell, and the agent can still run it or change files. A list with the whole shell is no boundary anyway, so there it is info. The rule is silent on a tool that is denied, also by Claude Code's settings, on one that a criterion guards or requires, on `Edit` beside `Write`, and where only `Agent` is left.",
    fix: "Unsafe: adds the tools that still run to `disallowed_tools`. Only the editor offers it for info, where a plugin's skills would be lost, or where a task or a variant with a list of its own could lose those tools too.",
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
      const left = unlisted.filter((tool) => !isGranted(tool, list.value ?? []) && !isRequired(tool, subject));
      // The packaged list leaves out Agent too.
      if (left.every((tool) => tool === "Agent")) return;
      const denied = deniedIn(plan, subject);
      const isOpen = (tool: string): boolean => !!denied && !namesOf(tool).some((name) => denied.includes(name));
      const hasSkills = agent.get("plugins").items().length > 0;
      const stillRuns = left.filter(
        (tool) => isOpen(tool) && (tool !== "Skill" || hasSkills) && missingGuards([tool], plan, subject)?.length !== 0,
      );
      if (stillRuns.every((tool) => tool === "Agent")) return;
      const losesFileTools = ["Write", "Edit"].every((tool) => stillRuns.includes(tool));
      const hasShell = entriesOf(list.value).includes("Bash");
      const isWide = !hasShell && unlisted.includes("Write") && (stillRuns.includes("Bash") || losesFileTools);
      const losesNotebooks = losesFileTools && isOpen("NotebookEdit") && !namesTool(list.value, "NotebookEdit");
      const denial = [...stillRuns, ...(losesNotebooks ? ["NotebookEdit"] : [])];
      const doubt = !isWide
        ? "the list may not be meant to take these tools away"
        : denial.includes("Skill")
          ? "the agent would lose the skills of its plugins"
          : undefined;
      const fixes = deny(denial, list, plan, subject).map((fix) => (doubt ? { ...fix, needsChoice: doubt } : fix));
      const data = { stillRuns, mode, denial, keepsShell: isWide && !left.includes("Bash") && isOpen("Bash") };
      report({ at: list, harness, severity: isWide ? "warning" : "info", data, fixes });
    },
  },
  describe(cases) {
    const { stillRuns, mode, denial, keepsShell } = cases[0].data;
    const tools = stillRuns.map((tool) => (tool === "Bash" ? (SHELL_UNDER[mode] ?? tool) : tool));
    const shell = keepsShell ? " The shell also runs commands that the list does not name." : "";
    return `allowed_tools takes nothing away on ${listOf(harnessesOf(cases))}: under ${mode} the agent can still use ${listOf(tools)}. To stop that, add [${denial.join(", ")}] to disallowed_tools.${shell}`;
  },
});

/** Write can do whatever Edit does, so to grant the one is to grant both. */
function isGranted(tool: string, list: readonly string[]): boolean {
  return (tool === "Edit" ? [tool, "Write"] : namesOf(tool)).some((name) => namesTool(list, name));
}

/** A tool that a criterion asks the agent to use is not one that the list was meant to withhold. */
function isRequired(tool: string, subject: Subject): boolean {
  const criteria = subject.role === "task" ? subject.criteria : [];
  return criteria.some(({ criterion }) => {
    const [check, watch] = [criterion.as("command_executed"), criterion.as("skill_triggered")?.value];
    if (check?.value) {
      const { min_count, tool_name, command_pattern } = check.value;
      const name = command_pattern && countsShellCalls(check) ? "Bash" : tool_name;
      return min_count > 0 && namesOf(tool).includes(name ?? "");
    }
    return watch ? tool === "Skill" && !!watch.expected_skill : tool === "Bash" && !!criterion.as("cli_called");
  });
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
