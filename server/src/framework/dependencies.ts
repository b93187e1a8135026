// The files and folders that a task's result depends on, other than its own file and its experiments.

import { isAbsolute } from "pathe";
import { absolutePath, dirname, isWithin } from "../base/absolute-path.ts";
import { unique, uniqueBy } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import { commandsOfPlan, pathsOfJudges } from "./commands.ts";
import type { Task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import { PlanLayout } from "./layout.ts";
import type { Loaded } from "./load.ts";
import { needsOf, pathIn } from "./needs.ts";
import { folderOf, resolvePath } from "./paths.ts";
import { launchesAmong, type Plan } from "./plan.ts";
import { type Holder, likelyFolderOf } from "./plugin-folder.ts";
import { pluginAt, type Skill } from "./plugins.ts";
import type { CriterionInstance } from "./rows.ts";
import type { Setting } from "./setting.ts";

export type Reason =
  | "dataset"
  | "prompt"
  | "staged files"
  | "reference"
  | "Dockerfile"
  /** A hook, a check or a judge names it. */
  | "script"
  | "imported module"
  /** A script builds its path. This one is a guess. */
  | "file of a script"
  | "skill";

export interface Dependency {
  /** A file, or a folder with all that is in it. What the YAML names is listed even if it does not exist. */
  readonly path: string;
  readonly why: Reason;
}

/** A `TaskSubject` is one. */
export interface ResolvedTask extends Holder {
  readonly task: Loaded<Task>;
  readonly criteria: readonly CriterionInstance[];
  readonly plans: readonly Plan[];
}

const REASON_OF_NEED = { command: "script", import: "imported module", script: "file of a script" } as const;

/** Over all its plans, with links resolved. All is read through the framework's reader, so it may be of an old tree too. */
export function dependenciesOf(resolved: ResolvedTask): Dependency[] {
  const { task, plans, framework } = resolved;
  const all = [
    ...filesNamedBy(task.view, framework),
    ...launchesAmong(plans).flatMap((plan) => [
      ...filesNamedBy(plan.config, framework),
      ...filesUsedIn(plan, resolved),
    ]),
    ...skillsOf(resolved),
  ];
  const distinct = (some: Dependency[]): Dependency[] => uniqueBy(some, ({ path, why }) => `${why} ${path}`);
  return distinct(distinct(all).map(({ path, why }) => ({ path: framework.reader.realPath(path), why })));
}

/** The reasons for which a change to this file matters to a task with these dependencies. */
export function reasonsFor(dependencies: readonly Dependency[], file: string): Reason[] {
  return unique(dependencies.filter(({ path }) => isWithin(path, file)).map(({ why }) => why));
}

function filesNamedBy(task: Setting<Task>, framework: Framework): Dependency[] {
  const [agent, sandbox, reference] = [task.get("agent"), task.get("sandbox"), task.get("reference")];
  const named = (why: Reason, settings: readonly Setting[]): Dependency[] =>
    settings.flatMap((at) =>
      typeof at.value === "string" ? { path: resolvePath(framework.reader, folderOf(at), at.value), why } : [],
    );
  // Loading puts a file's text in the place of its name, and the origin still has the name.
  const prompts = [
    task.get("initial_prompt"),
    task.get("initial_prompt_file"),
    agent.get("system_prompt"),
    agent.get("system_prompt_file"),
  ]
    .filter(({ origin }) => String(origin.key).endsWith("_file"))
    .map((at) => at.derive(at.origin.node?.kind === "scalar" && at.isSet ? String(at.origin.node.datum.value) : null));
  const templates = sandbox
    .get("template_sources")
    .items()
    .flatMap((source) => source.as("template_dir")?.get("path") ?? []);
  const dockerfiles = named("Dockerfile", [sandbox.get("docker").get("dockerfile_path")]);
  return [
    ...named("dataset", task.get("dataset").get("paths").items()),
    ...named("prompt", prompts),
    ...named("staged files", templates),
    ...named("reference", [reference.get("file"), reference.get("directory")]),
    ...dockerfiles,
    ...dockerfiles.flatMap(({ path, why }) => copiedBy(path, framework).map((copied) => ({ path: copied, why }))),
  ];
}

/** The sources of a Dockerfile's COPY and ADD lines. One with a wildcard or a variable stands for its folder. */
function copiedBy(dockerfile: string, { reader }: Framework): string[] {
  const text = (reader.read(dockerfile, LIMITS.scriptBytes).text ?? "").replace(/\\\r?\n/g, " ");
  return (text.match(/^[ \t]*(?:COPY|ADD)[ \t](?!.*(?:--from=|<<)).*/gim) ?? []).flatMap((line) =>
    (line.match(/"[^"]*"|[^\s"[\],]+/g) ?? [])
      .slice(1, -1)
      .filter((word) => !word.startsWith("--") && !word.includes("://"))
      .map((word) => absolutePath(dirname(dockerfile), `./${word.replaceAll('"', "").replace(/[^/]*[*?$].*/, "")}`)),
  );
}

/** A container that lacks a script does not end the task's need for it, so the host is asked too. */
function filesUsedIn(plan: Plan, { task, criteria, framework }: ResolvedTask): Dependency[] {
  const layout = new PlanLayout(plan, task.source.path, framework);
  const needs = commandsOfPlan(plan, criteria).flatMap((command) =>
    unique([layout.onHost, layout]).flatMap((each) => needsOf(command, each)),
  );
  const judged = pathsOfJudges(criteria).flatMap((path) => pathIn(layout.onHost, path) ?? []);
  return [
    ...needs.map(({ source, why }): Dependency => ({ path: source, why: REASON_OF_NEED[why] })),
    ...judged.map((path): Dependency => ({ path, why: "script" })),
  ].filter(({ path }) => isAbsolute(path));
}

/** A skill counts also on a harness that does not load it, since a change may be what makes it load. */
function skillsOf(resolved: ResolvedTask): Dependency[] {
  const names = new Set(
    resolved.criteria.flatMap(({ criterion }) => {
      const check = criterion.as("skill_triggered");
      return check ? [check.get("skill_name").value, check.get("expected_skill").value] : [];
    }),
  );
  const patterns = resolved.criteria.flatMap(({ criterion }) => {
    const check = criterion.as("command_executed")?.value;
    return check?.tool_name === "Skill" ? (check.command_pattern ?? []) : [];
  });
  const isNamed = ({ name }: Skill): boolean => names.has(name) || patterns.some((pattern) => pattern.includes(name));
  const folders = (names.size + patterns.length > 0 ? resolved.plans : []).flatMap((plan) =>
    (plan.config.get("agent").get("plugins").value ?? []).flatMap(
      ({ path }) => likelyFolderOf(path, plan, resolved) ?? [],
    ),
  );
  return unique(folders).flatMap((folder) =>
    pluginAt(resolved.framework, folder)
      .skills.filter(isNamed)
      .map(({ file }): Dependency => ({ path: dirname(absolutePath(folder, file)), why: "skill" })),
  );
}
