import { UsageError } from "../base/errors.ts";
import { countOf } from "../base/words.ts";
import { updatedBaselines } from "../lint/baseline.ts";
import { survey } from "../lint/lint.ts";
import { writeWhole } from "../node/write-whole.ts";
import { preparedWorkspace } from "./prepared-workspace.ts";
import { type BaselineOptions, Exit, type ExitCode, flagsOf, type SharedOptions } from "./session.ts";
import { inert, print, printJson, relativePath } from "./terminal.ts";

export async function updateBaselines(
  paths: readonly string[],
  options: SharedOptions & BaselineOptions & { readonly format: string; readonly cache: boolean },
): Promise<ExitCode> {
  if (options.baseline === false) throw new UsageError("--update-baseline cannot be used with --no-baseline.");
  const { workspace, save } = await preparedWorkspace(paths, flagsOf(options), options.cache);
  const all = survey(workspace, paths);
  if (all.failures.length > 0) throw new UsageError(`The baseline was not updated. ${all.failures.join(" ")}`);
  if (all.files.length === 0) throw new UsageError("The baseline was not updated: no task or experiment was named.");
  const updates = updatedBaselines(workspace, all, options.baseline === true ? undefined : options.baseline);
  writeWhole(updates);
  const written = updates.map(({ file, entries, added, removed }) => ({
    file: relativePath(file),
    entries,
    added,
    removed,
  }));
  if (options.format === "json") printJson({ version: 1, baselines: written });
  else
    for (const { file, entries, added, removed } of written)
      print(`Wrote ${inert(file)}: ${countOf(entries, "known finding")} (${added} added, ${removed} removed).\n`);
  save();
  return Exit.clean;
}
