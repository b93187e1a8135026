import { basename, isAbsolute } from "pathe";
import { quoted } from "../../base/words.ts";
import { folderOf, resolvePath } from "../../framework/paths.ts";
import type { Plan } from "../../framework/plan.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { launchesOf, mayStartWith } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";

const STAGE_IT = "Put the schema there with starter_files or a template_dir, and give its path.";

export const schemaNotInSandbox = defineRule({
  id: "schema-not-in-sandbox",
  severity: "error",
  summary: "json_schema does not name a file of the sandbox.",
  docs: {
    why: "`json_schema` is the path of a JSON file in the sandbox: not the schema itself, and not a file beside the task. Where it is not found, the criterion scores 0. A schema that lies beside the task and is not staged is a warning; the rule is silent where a `pre_run` hook or the image may supply it, and where a command or the prompt names it.",
    bad: `
      success_criteria: [{ type: json_check, description: It fits., path: out.json, json_schema: schema.json }]
      # file: schema.json`,
    good: `
      sandbox: { template_sources: [{ type: template_dir, path: start }] }
      success_criteria: [{ type: json_check, description: It fits., path: out.json, json_schema: schema.json }]
      # file: start/schema.json`,
  },
  on: {
    criterion({ criterion, task }, { reader, report }) {
      const schema = criterion.as("json_check")?.get("json_schema");
      const path = schema?.value;
      if (!schema || !path || awaitsRow(path)) return;
      if (isNoPath(path)) {
        const fault = path.startsWith("$") ? "no variable is expanded in it" : "this text is not read as a schema";
        report({
          at: schema,
          message: `json_schema is a path in the sandbox, and ${fault}, so the check scores 0. ${STAGE_IT}`,
        });
        return;
      }
      if (
        isAbsolute(path) ||
        path.startsWith("..") ||
        reader.kind(resolvePath(reader, folderOf(schema), path)) !== "file"
      )
        return;
      for (const plan of launchesOf(task)) {
        if (mayStartWith(plan, path, task) || isBroughtIn(path, plan)) continue;
        report({
          at: schema,
          severity: "warning",
          message: `${quoted(path)} lies beside the task, but is looked for in the sandbox, so the check scores 0. ${STAGE_IT}`,
          assumes: [{ that: "no experiment helps" }],
        });
      }
    },
  },
});

export function isNoPath(schema: string): boolean {
  return /^\s*\{\s*(?:["'}]|$)|^\s*\{[^/]*:|^\$[{A-Za-z_]|^https?:\/\/|\n./.test(schema);
}

function isBroughtIn(path: string, plan: Plan): boolean {
  const goal = plan.config.get("simulation").get("goal").value;
  const checks = plan.config
    .get("success_criteria")
    .items()
    .flatMap((each) => each.as("run_command")?.get("command") ?? []);
  return checks.some(({ value = "" }) => mayBring(value, path)) || `${plan.prompt()} ${goal}`.includes(basename(path));
}

/** A copy of a folder brings files that it does not name. */
function mayBring(command: string, path: string): boolean {
  return command.includes(basename(path)) || /\b(?:cp|rsync|tar|unzip)\b/.test(command);
}
