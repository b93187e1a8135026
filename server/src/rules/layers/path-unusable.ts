import { isAbsolute, join, normalize } from "pathe";
import { isWithin } from "../../base/absolute-path.ts";
import { quoted } from "../../base/words.ts";
import { behaves } from "../../framework/behaviours.ts";
import { JUDGE_HOST_FILE } from "../../framework/commands.ts";
import { ignoredNames } from "../../framework/ignored-names.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { declaresSystem, shellOf } from "../inputs/commands.ts";
import { launchesOf } from "../inputs/launches.ts";
import { type Context, defineRule } from "../rule.ts";
import { isNoPath } from "./schema-not-in-sandbox.ts";

/** Most paths have none of these, and need no second look. */
const SUSPECT = /^[/~%]|^[A-Za-z]:|[$*?\\{]|\.\./;
const VARIABLE = /\$\{[A-Z_][A-Z\d_]*\}|^\$[A-Z_][A-Z\d_]*(?=$|[\\/])|^%\w+%|^~(?=$|\/)/;
const WILDCARD = /[*?]/;
const BACKSLASH = "on Linux a backslash separates nothing. Write /";

export const pathUnusable = defineRule({
  id: "path-unusable",
  severity: "error",
  summary: "A criterion's path can never name a file of the sandbox.",
  docs: {
    why: "A path is joined to the sandbox as it is written: no variables, no `~`, no `{a,b}`, and on Linux no backslashes. Globs work from 0.9.6, and their wildcards skip ignored names such as `*.dll`. From 0.12.0 a path outside the sandbox scores 0, or ends the task as ERROR if the file is there. A judge's `files` may start with `$TASK_DIR/` or `$REFERENCE_DIR/`, spelt just so and without a glob.\n\nThe rule is silent on `${row.x}`, on a literal name such as `[id].tsx`, on what a `!` entry of `ignore_patterns` lets back in, and on paths under `docker.working_dir`.",
    bad: "success_criteria: [{ type: file_exists, description: It is there., path: $HOME/out.txt }]",
    good: "success_criteria: [{ type: file_exists, description: It is there., path: out.txt }]",
  },
  on: {
    criterion({ criterion, task }, context) {
      if (criterion.children?.get("enabled")?.value === false) return;
      for (const [key, child] of criterion.children ?? []) {
        if (criterion.fieldOf(key)?.role !== "sandbox-path") continue;
        for (const at of child.datum ? [child] : (child as Setting<unknown[]>).items()) {
          const path = at.value;
          if (typeof path !== "string" || !SUSPECT.test(path) || awaitsRow(path)) continue;
          if (key === "json_schema" && isNoPath(path)) continue;
          for (const plan of launchesOf(task)) {
            const reason =
              key === "files" && JUDGE_HOST_FILE.test(path) ? hostFileFault(path) : faultOf(path, key, plan, context);
            const outcome = key === "files" ? "The judge never sees" : "This check never finds";
            // A backslash works on Windows, which only the config rules out.
            const severity = reason === BACKSLASH && !isDocker(plan) && !declaresSystem(task) ? "warning" : "error";
            if (reason) context.report({ at, severity, message: `${outcome} ${quoted(path)}: ${reason}.` });
          }
        }
      }
    },
  },
});

function hostFileFault(path: string): string | undefined {
  return WILDCARD.test(path) ? "a glob works only in the sandbox. List the files one by one" : undefined;
}

function faultOf(path: string, key: string, plan: Plan, context: Context<never>): string | undefined {
  const [variable] = VARIABLE.exec(path) ?? [];
  if (variable && key === "files" && /^\$\{(?:TASK|REFERENCE)_DIR\}/.test(path))
    return `only ${variable.replace(/[{}]/g, "")}, without braces, is expanded`;
  if (variable) return `${variable} is not expanded. Write a path in the sandbox, or use a run_command`;
  if (/\{[^{}/]*,[^{}/]*\}/.test(path)) return "braces are not expanded. Write one criterion for each file";
  if (path.includes("\\") && shellOf(plan, context.subject) === "sh") return BACKSLASH;
  return (WILDCARD.test(path) ? globFault(path, plan, context) : undefined) ?? confinementFault(path, plan, context);
}

function globFault(path: string, { config }: Plan, { release }: Context<never>): string | undefined {
  if (!behaves(release, "path-globs"))
    return `coder-eval ${release} has no globs yet. Name the file, or use a run_command`;
  if (isAbsolute(path)) return "a glob has to be relative to the sandbox";
  const entries = config.get("sandbox").get("ignore_patterns").value;
  const endings = [...(entries ? ignoredNames(release, entries).patterns : [])].filter((pattern) =>
    pattern.startsWith("*"),
  );
  const wild = path.split("/").filter((name) => WILDCARD.test(name));
  const ignored = endings.find((ending) => wild.some((name) => name.endsWith(ending.slice(1))));
  return ignored && `a wildcard skips names that match ${ignored}. Add "!${ignored}" to sandbox.ignore_patterns`;
}

function confinementFault(path: string, plan: Plan, { release }: Context<never>): string | undefined {
  if (!behaves(release, "paths-confined") || !(isAbsolute(path) || /^\.\.(?:\/|$)/.test(normalize(path))))
    return undefined;
  // In a container the sandbox has a fixed place, so such a path can lead back into it.
  const home = isDocker(plan) ? plan.config.get("sandbox").get("docker").get("working_dir").value : "";
  if (home === undefined || home === "auto" || (home === null && path.startsWith("/work/"))) return undefined;
  if (home && isWithin(join(home, "."), isAbsolute(path) ? normalize(path) : join(home, path))) return undefined;
  return `it lies outside the sandbox, which coder-eval ${release} refuses; if the file is there, the task ends as ERROR. Use a run_command`;
}
