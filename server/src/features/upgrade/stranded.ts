import { unique } from "../../base/collections.ts";
import { checkFile } from "../../lint/check-file.ts";
import type { LintResult } from "../../lint/lint.ts";
import { undeclaredExperimentsAround } from "../../project/undeclared-experiments.ts";
import { newErrorsSince, type Releases } from "./compare.ts";

/**
 * The files that coder-eval takes today and would refuse after a migration. The findings do not name them all: a comment or
 * the config may silence one, and an experiment may lie outside `include`.
 */
export function strandedFiles({ pinned, target }: Releases, before: LintResult, after: LintResult): string[] {
  const stopsLoading = (file: string): boolean =>
    checkFile(target, file)?.isPartial === true && checkFile(pinned, file)?.isPartial === false;
  const refusals = after.findings.filter(({ effect }) => effect && effect !== "ignored").filter(newErrorsSince(before));
  const experiments = unique(before.files.flatMap((file) => undeclaredExperimentsAround(pinned, file)));
  return unique([
    ...refusals.map(({ file }) => file),
    ...before.files.filter((file) => stopsLoading(file)),
    ...experiments.filter((file) => stopsLoading(file)),
  ]);
}
