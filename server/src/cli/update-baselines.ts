import { UsageError } from "../base/errors.ts";
import { countOf } from "../base/words.ts";
import { updatedBaselines } from "../lint/baseline/baseline.ts";
import { lintBeforeBaseline } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import { writeWhole } from "../node/write-whole.ts";
import type { Workspace } from "../project/workspace.ts";
import { type BaselineOptions, Exit, type ExitCode } from "./session.ts";
import { inert, print, printJson, relativePath } from "./terminal.ts";

export function updateBaselines(
  workspace: Workspace,
  paths: readonly string[],
  options: BaselineOptions & { readonly format: string },
): ExitCode {
  const all = lintBeforeBaseline(workspace, select(workspace, ...paths));
  if (all.failures.length > 0) throw new UsageError(`The baseline was not updated. ${all.failures.join(" ")}`);
  if (all.files.length === 0) throw new UsageError("The baseline was not updated: no task or experiment was named.");
  const updates = updatedBaselines(workspace, all, typeof options.baseline === "string" ? options.baseline : undefined);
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
  return Exit.clean;
}
