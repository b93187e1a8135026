import { normalize } from "pathe";
import { LIMITS } from "../../base/limits.ts";
import type { Framework } from "../../framework/framework.ts";
import { ignoredNames } from "../../framework/ignored-names.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { templateFolder } from "../../framework/staging.ts";

export interface StagedFile {
  /** The setting that brings it. */
  readonly at: Setting;
  /** Undefined where it cannot be read. */
  readonly text: string | undefined;
}

/** The file that the sandbox certainly starts with at this path. A later source overwrites an earlier one. */
export function stagedFile(file: string, { config }: Plan, { reader, release }: Framework): StagedFile | undefined {
  const sandbox = config.get("sandbox");
  for (const source of sandbox.get("template_sources").items().toReversed()) {
    const starters = source.as("starter_files")?.get("files").items() ?? [];
    const starter = starters.findLast((each) => normalize(each.get("path").value ?? "") === file);
    if (starter) return { at: starter.get("path"), text: starter.get("content").value };
    const template = source.as("template_dir");
    const folder = normalize(template?.get("mount_point").value ?? "?") === "." && templateFolder(source, reader);
    if (!template || !folder || reader.kind(`${folder}/${file}`) !== "file") continue;
    const ignored = ignoredNames(release, sandbox.get("ignore_patterns").value ?? []);
    if (!file.split("/").some((name) => ignored.has(name)))
      return { at: template.get("path"), text: reader.read(`${folder}/${file}`, LIMITS.yamlBytes).text };
  }
  return undefined;
}
