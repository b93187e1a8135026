import { theyDo } from "../../base/words.ts";
import type { Criterion, CriterionOf } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import type { TaskSubject } from "../../project/subject.ts";
import { gates } from "../criteria/grading.ts";
import { isFoundEverywhere } from "../criteria/patterns.ts";
import { comesFromRow, rewrite } from "../criteria/rows.ts";
import { type Fix, remove, rename, set, unsafe } from "../fix.ts";
import { harnessesToAsk } from "../inputs/plans.ts";
import { defineRule } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { namesOf, namesTool, plansOn, toolCellsOn } from "./tool-calls.ts";

type Check = CriterionOf<"command_executed">;

interface Miss {
  readonly reportedAs?: string;
  /** The harness has the tool, but does not offer it, since allowed_tools leaves it out. */
  readonly isUnlisted?: boolean;
  /** Set where only the case is wrong. */
  readonly respelt?: string;
}

type Data = Miss & { readonly tool: string; readonly isGuard: boolean };

export const toolNeverReported = defineRule<Data>({
  id: "tool-never-reported",
  severity: "error",
  speculates: true,
  summary: "A criterion filters on a tool name that a harness never reports.",
  docs: {
    why: "`tool_name` is compared exactly, so `bash` is not `Bash`, and each harness has its own names: codex reads files through Bash and reports every edit as Write, and antigravity reports a new file as Edit. A required call then always fails (an error), and a guard never does (a warning). A guard is left alone where it has a twin that works, and where the harness lacks the tool or takes it away. An advisory criterion is info.",
    fix: "Unsafe: corrects the case of a name. Or turns a check on the Skill tool into `skill_triggered`, if its pattern is the skill's name. Only the editor offers that where `require_success` would be lost, or to drop `tool_name` and leave the pattern to match the calls of every tool.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Reads the spec., tool_name: Read, command_pattern: spec }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Reads the spec., command_pattern: spec }`,
    flags: { release: "0.12.16", types: ["codex"] },
  },
  on: {
    criterion({ criterion, task }, { matrix, release, report }) {
      const name = criterion.as("command_executed")?.get("tool_name");
      const tool = name?.value;
      if (!name || !tool) return;
      for (const harness of harnessesToAsk(task)) {
        const miss = missOn(harness, tool, task);
        const check = miss && criterion.as("command_executed")?.value;
        if (!check || (check.min_count === 0 && check.max_count === null)) continue;
        const isGuard = check.min_count === 0;
        if (isGuard && (miss.isUnlisted || isOutOfReach(tool, harness, task))) continue;
        if (isGuard && hasWorkingTwin(criterion, task, harness)) continue;
        const severity = gates(criterion, release) === false ? "info" : isGuard ? "warning" : "error";
        const { respelt } = miss;
        const fixes = respelt ? rewrite(`Change to ${respelt}`, name, respelt) : withoutTool(criterion, check);
        report({
          at: name,
          harness,
          restsOn: matrix.tool(tool, harness),
          severity,
          data: { tool, ...miss, isGuard },
          fixes,
        });
      }
    },
  },
  describe(cases) {
    const { tool, isGuard } = cases[0].data;
    const clauses = cases.map(({ harnesses, data }) =>
      data.isUnlisted
        ? `${theyDo(harnesses, "offer")} it only if allowed_tools lists it`
        : `${theyDo(harnesses, "report")} ${data.reportedAs ? `that work as ${data.reportedAs}` : "no such tool"}`,
    );
    return `This ${isGuard ? "guard can never fail" : "criterion can never pass"} where no call is named ${tool}: ${clauses.join("; ")}. ${adviceOn(cases[0].data)}`;
  },
});

function adviceOn({ tool, respelt, isUnlisted, isGuard }: Data): string {
  if (isUnlisted) return `Add ${tool} to that list.`;
  if (respelt) return `Case counts: write ${respelt}.`;
  if (tool === "Skill") return "Use skill_triggered.";
  return `Drop tool_name, ${isGuard ? "or add a criterion for the other name" : "and match on the arguments"}.`;
}

function missOn(harness: string, tool: string, task: TaskSubject): Miss | undefined {
  const cells = toolCellsOn(harness, tool, task);
  const silent = cells.find(({ state }) => state === "silent");
  if (silent) return { reportedAs: silent.reportedAs };
  if (cells[0]?.onlyIfListed) return plansOn(harness, task).some(lacksSearchTools) ? { isUnlisted: true } : undefined;
  const respelt = cells.length === 0 && task.framework.matrix.respeltTool(tool, harness);
  return respelt ? { reportedAs: respelt, respelt } : undefined;
}

/** A guard has nothing to catch on a harness that lacks the tool, or that takes it away as the task asks. */
function isOutOfReach(tool: string, harness: string, task: TaskSubject): boolean {
  const { matrix } = task.framework;
  if (!matrix.hasCounterpart(tool, harness)) return true;
  const cell = matrix.cell("disallowed_tools", harness);
  const names = namesOf(tool).filter((name) => cell.understands?.includes(name) ?? cell.state === "honored");
  const plans = plansOn(harness, task);
  const denies = ({ config }: HarnessPlan): boolean =>
    names.some((name) => config.get("agent").get("disallowed_tools").value?.includes(name));
  return plans.length > 0 && plans.every(denies);
}

function lacksSearchTools({ config }: HarnessPlan): boolean {
  const [allowed, denied] = [config.get("agent").get("allowed_tools"), config.get("agent").get("disallowed_tools")];
  const isListed = allowed.value === undefined || ["Glob", "Grep"].some((tool) => namesTool(allowed.value, tool));
  return !isListed && !denied.value?.includes("Bash");
}

function withoutTool(criterion: Setting, check: Check): Fix[] {
  const name = criterion.child("tool_name");
  if (comesFromRow(name) || !check.command_pattern || isFoundEverywhere(check.command_pattern)) return [];
  const needsChoice = "the criterion would then count the calls of every tool";
  return [
    ...(comesFromRow(criterion.child("command_pattern")) ? [] : asSkillCheck(criterion, check)),
    { ...unsafe("Drop tool_name", remove(name)), needsChoice },
  ];
}

function asSkillCheck({ origin }: Setting, check: Check): Fix[] {
  const skill = /^(?:[\w-]+:)?([\w-]+)$/.exec(check.command_pattern ?? "")?.[1];
  const isPlainCount =
    check.min_count === 0 ? check.max_count === 0 : check.min_count === 1 && check.max_count === null;
  if (check.tool_name !== "Skill" || !skill || !isPlainCount || check.exclude_pattern) return [];
  const [tool, pattern] = [origin.child("tool_name"), origin.child("command_pattern")];
  const unused = ["min_count", "max_count", "require_success", "exclude_pattern"].map((key) => origin.child(key));
  const fix = unsafe(
    "Use skill_triggered",
    set(origin.child("type"), "skill_triggered"),
    set(tool, skill),
    rename(tool, "skill_name"),
    set(pattern, check.min_count === 0 ? "" : skill),
    rename(pattern, "expected_skill"),
    ...unused.filter(({ node }) => node).map(remove),
  );
  return [{ ...fix, needsChoice: check.require_success ? "a refused call of the skill would then count" : undefined }];
}

/** The criteria are compared as written, since each may have an instance for every one of many rows. */
function hasWorkingTwin(guard: Setting<Criterion>, task: TaskSubject, harness: string): boolean {
  const checks = task.task.view
    .get("success_criteria")
    .items()
    .map((criterion) => criterion.as("command_executed")?.value);
  const own = checks[Number(guard.origin.key)];
  return !!own && checks.some((other) => other && other !== own && isWorkingTwin(other, own, harness, task));
}

function isWorkingTwin(other: Check, guard: Check, harness: string, task: TaskSubject): boolean {
  if (other.min_count > 0 || other.max_count === null) return false;
  if (other.tool_name && missOn(harness, other.tool_name, task)) return false;
  if (other.command_pattern && other.command_pattern === guard.command_pattern) return true;
  if (other.tool_name && other.tool_name !== missOn(harness, guard.tool_name ?? "", task)?.reportedAs) return false;
  // The same thing is spelt differently in a shell command, so a shared word has to do.
  const words = guard.command_pattern?.replace(/\\./g, " ").match(/\w{4,}/g) ?? [];
  return !other.command_pattern || words.some((word) => other.command_pattern?.includes(word));
}
